//! Limits the memory used by syntax trees, which are about twenty times the size of their text.
//!
//! Resolving a call needs every file's tree, but not the bodies of self-contained functions, which
//! are most of any suite. Once a budget is spent, those bodies are dropped from ("thinned" out of)
//! each further tree, and the file is parsed again when it is lowered.

use std::sync::atomic::{AtomicUsize, Ordering};

use ruff_python_ast::Stmt;
use ruff_text_size::TextRange;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::scopes::{Scope, ScopeKind, Scopes};
use super::source::Source;

pub const USUAL_BUDGET: usize = 4 << 20;
/// With no tests running beside it, greenrot can take more memory, and the user is waiting.
pub const BUDGET_WITHOUT_A_RUN: usize = 20 << 20;

/// How many more bytes of text may keep their whole trees.
pub struct Budget(AtomicUsize);

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self(bytes.into())
    }

    /// Thins the source if the budget is spent. That depends on thread timing; the model does not.
    pub fn admit(&self, mut source: Source) -> Source {
        let spend = |left: usize| left.checked_sub(source.text.len());
        if self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_err()
            && let Ok(module) = &mut source.tree
        {
            let scopes = Scopes::of(&module.body);
            let sealed = scopes.all.iter().filter(|it| is_sealed(it)).map(|it| it.range).collect();
            source.thinned = Some(scopes.used_names.iter().copied().map(name_hash).collect());
            drop_bodies(&mut module.body, &sealed);
        }
        source
    }
}

pub fn name_hash(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// Whether the function's body can be dropped: name resolution never enters it from outside, and it
/// holds no nested scope, so the scopes keep their numbers.
fn is_sealed(scope: &Scope) -> bool {
    let ScopeKind::Function(function) = scope.kind else { return false };
    scope.children.is_empty()
        && scope.results.is_empty()
        && scope.borrowed.is_empty()
        && !scope.sets_attributes
        && !function.body.iter().any(Stmt::is_raise_stmt)
}

fn drop_bodies(block: &mut [Stmt], sealed: &FxHashSet<TextRange>) {
    for statement in block {
        match statement {
            Stmt::FunctionDef(it) if sealed.contains(&it.range) => it.body = Default::default(),
            Stmt::ClassDef(class) => drop_bodies(&mut class.body, sealed),
            _ => {}
        }
    }
}
