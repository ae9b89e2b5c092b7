//! Resolves an expression to what it may refer to, across the modules of the test code.
//!
//! The answer is a list of possibilities, and holds `Unknown` wherever it may be incomplete.

mod classes;
mod fixtures;
mod imports;
mod memo;
mod modules;

use std::sync::{Arc, OnceLock};

use greenrot_harness::project::Project;
use rayon::prelude::*;
use ruff_python_ast::Expr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::scopes::{Binding, MODULE, Scope, ScopeId, ScopeKind, Scopes};
use super::thinning::name_hash;
use crate::ast::decorator;
use crate::conventions::Conventions;
use crate::library;
use memo::Memo;
use modules::Modules;
pub use modules::module_path;

/// Limits how many aliases and imports are followed, so that cycles end.
const MOST_HOPS: u8 = 10;
const MOST_POSSIBILITIES: usize = 8;

/// A scope anywhere in the test code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct At {
    pub file: u32,
    pub scope: ScopeId,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Function(At),
    Class(At),
    /// An instance of exactly this class.
    Instance(At),
    /// `self` or `cls` in a method: this class, or any that derives from it.
    Receiver(At),
    /// `super()` in a method of this class.
    Super(At),
    /// A module or package of the project: its path without `.py`, and the name that imported it.
    Module {
        path: String,
        name: String,
    },
    /// Something from a library or a built-in, by its dotted name.
    Library(String),
    /// Something from the project's production code, by its dotted name.
    Production(String),
    /// An attribute of a test class that no test code defines, such as `self.assertEqual`.
    Inherited(String),
    /// An object that `unittest.mock` has made.
    Mock,
    Unknown,
}

impl Value {
    /// The name of something that the test code does not define.
    pub fn dotted(&self) -> Option<&str> {
        match self {
            Self::Library(name) | Self::Production(name) | Self::Inherited(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Resolver<'a> {
    pub project: &'a Project,
    pub conventions: &'a Conventions,
    pub layout: &'a Layout,
    scopes: &'a [Scopes<'a>],
    /// A thinned file, and the scopes of its whole tree.
    whole: Option<(u32, &'a Scopes<'a>)>,
    modules: Arc<Modules<'a>>,
    hierarchy: Arc<Hierarchy<'a>>,
    used_names: Arc<OnceLock<FxHashSet<u64>>>,
    /// For each file, whether its text has a word such as `mock` or `patch`.
    mentions_mocks: Arc<Vec<bool>>,
    mentioned: Arc<Memo<bool>>,
    /// For each file, the modules that it imports by absolute names.
    imported: Arc<[Memo<Value>]>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        project: &'a Project,
        conventions: &'a Conventions,
        layout: &'a Layout,
        scopes: &'a [Scopes<'a>],
    ) -> Self {
        let modules = Arc::new(Modules::new(project, layout));
        let (whole, hierarchy, used_names) = Default::default();
        let mentions =
            |text: &str| ["mock", "Mock", "patch"].iter().any(|word| text.contains(word));
        let mentions_mocks =
            Arc::new(layout.sources.par_iter().map(|it| mentions(&it.text)).collect());
        let resolver = Self {
            project,
            conventions,
            layout,
            scopes,
            whole,
            modules,
            hierarchy,
            used_names,
            mentions_mocks,
            mentioned: Arc::new(Memo::new()),
            imported: layout.sources.iter().map(|_| Memo::new()).collect(),
        };
        Self { hierarchy: Arc::new(Hierarchy::new(&resolver)), ..resolver }
    }

    /// Calls `work` with a resolver that sees this file's whole tree, reparsed if it was thinned.
    pub fn with_whole<T>(&self, file: u32, work: impl FnOnce(&Resolver) -> T) -> T {
        let source = &self.layout.sources[file as usize];
        if source.thinned.is_none() {
            return work(self);
        }
        let tree = ruff_python_parser::parse_module(&source.text).expect("it has parsed before");
        work(&Resolver { whole: Some((file, &Scopes::of(tree.suite()))), ..self.clone() })
    }

    pub fn scopes(&self, file: u32) -> &'a Scopes<'a> {
        let whole = self.whole.filter(|(own, _)| *own == file);
        whole.map_or(&self.scopes[file as usize], |(_, scopes)| scopes)
    }

    /// Whether any test code reads or imports a name or an attribute of this spelling.
    pub fn is_used(&self, name: &str) -> bool {
        let used = self.used_names.get_or_init(|| {
            let in_trees = self.scopes.iter().flat_map(|it| &it.used_names).copied().map(name_hash);
            let dropped = self.layout.sources.iter().flat_map(|it| it.thinned.iter().flatten());
            in_trees.chain(dropped.copied()).collect()
        });
        used.contains(&name_hash(name))
    }

    /// Whether test code may refer to what this file defines under the name. Another file can only
    /// if it imports this one.
    pub fn is_named(&self, file: u32, name: &str) -> bool {
        let module = module_path(&self.layout.sources[file as usize].path);
        let is_imported = || self.is_used(module.rsplit('/').next().unwrap_or(module));
        self.scopes(file).used_names.contains(name) || (self.is_used(name) && is_imported())
    }

    /// Whether any test code has this text.
    pub fn is_mentioned(&self, text: &str) -> bool {
        self.mentioned.get(text, || self.layout.sources.iter().any(|it| it.text.contains(text)))
    }

    pub fn mentions_mocks(&self, file: u32) -> bool {
        self.mentions_mocks[file as usize]
    }

    pub fn scope(&self, at: At) -> &'a Scope<'a> {
        self.scopes(at.file).get(at.scope)
    }

    pub fn resolve(&self, expr: &Expr, at: At) -> Vec<Value> {
        self.expression(expr, at, 0)
    }

    /// The bindings of a name as seen from a scope, and the scope that has them.
    pub fn bindings(&self, name: &str, at: At) -> Option<(&'a [Binding<'a>], At)> {
        let owner = At { scope: self.scopes(at.file).owner_of(name, at.scope)?, ..at };
        Some((&self.scope(owner).bindings[name], owner))
    }

    fn expression(&self, expr: &Expr, at: At, hops: u8) -> Vec<Value> {
        if hops > MOST_HOPS {
            return vec![Value::Unknown];
        }
        match expr {
            Expr::Name(name) => self.name(&name.id, at, hops),
            Expr::Attribute(it) => {
                let holders = self.expression(&it.value, at, hops);
                all(holders.iter().map(|holder| self.attribute(holder, &it.attr, hops)))
            }
            Expr::Call(call) => {
                let callees = self.expression(&call.func, at, hops + 1);
                all(callees.into_iter().map(|callee| vec![self.result(callee, at)]))
            }
            Expr::Lambda(lambda) => {
                let scopes = self.scopes(at.file);
                let mut children = scopes.children_within(at.scope, lambda.range);
                let scope = children.find(|child| scopes.get(*child).range == lambda.range);
                vec![scope.map_or(Value::Unknown, |scope| Value::Function(At { scope, ..at }))]
            }
            _ => vec![Value::Unknown],
        }
    }

    fn result(&self, callee: Value, at: At) -> Value {
        match callee {
            Value::Class(class) => Value::Instance(class),
            Value::Library(name) if name == "super" => {
                let mut around =
                    self.scopes(at.file).outwards(at.scope).map(|scope| At { scope, ..at });
                around.find(|at| self.scope(*at).is_class()).map_or(Value::Unknown, Value::Super)
            }
            Value::Library(name) if library::makes_a_mock(&name) => Value::Mock,
            _ => Value::Unknown,
        }
    }
    fn name(&self, name: &str, at: At, hops: u8) -> Vec<Value> {
        match self.bindings(name, at) {
            Some((_, owner)) => self.bound(name, owner, hops),
            None => (self.star_imported(name, at.file, hops))
                .unwrap_or_else(|| vec![Value::Library(name.to_owned())]),
        }
    }

    /// The values of a name that this scope binds.
    fn bound(&self, name: &str, owner: At, hops: u8) -> Vec<Value> {
        let bindings = &self.scope(owner).bindings[name];
        if bindings.len() > MOST_POSSIBILITIES || hops > MOST_HOPS {
            return vec![Value::Unknown];
        }
        // Each further binding multiplies the work, so it uses up hops as well.
        let hops = hops + bindings.len() as u8;
        all(bindings.iter().map(|binding| match *binding {
            Binding::Definition(scope) => vec![self.definition(At { scope, ..owner })],
            Binding::Import(import) => self.imported(import, owner.file, hops),
            Binding::Value(expr, scope) => self.expression(expr, At { scope, ..owner }, hops),
            Binding::Parameter(position) => self.parameter(name, position, owner, hops),
            Binding::CaughtException | Binding::Unknown => vec![Value::Unknown],
        }))
    }

    fn definition(&self, at: At) -> Value {
        match self.scope(at).kind {
            ScopeKind::Class(_) => Value::Class(at),
            ScopeKind::Function(it)
                if decorator(it, &["property", "cached_property", "setter"]).is_some() =>
            {
                Value::Unknown
            }
            _ => Value::Function(at),
        }
    }

    fn parameter(&self, name: &str, position: usize, function: At, hops: u8) -> Vec<Value> {
        let scope = self.scope(function);
        let ScopeKind::Function(definition) = scope.kind else { return vec![Value::Unknown] };
        let parent = At { scope: scope.parent, ..function };
        let is_method =
            self.scope(parent).is_class() && decorator(definition, &["staticmethod"]).is_none();
        if position == 0 && is_method {
            return vec![Value::Receiver(parent)];
        }
        // A function whose first parameter is `self` is most likely used as a test case's method.
        if position == 0 && name == "self" {
            let around = self.scopes(function.file).outwards(scope.parent);
            let class =
                around.map(|scope| At { scope, ..function }).find(|at| self.scope(*at).is_class());
            return vec![class.map_or(Value::Unknown, Value::Receiver)];
        }
        self.fixture_value(name, definition, parent, hops)
    }

    fn attribute(&self, holder: &Value, name: &str, hops: u8) -> Vec<Value> {
        match holder {
            Value::Module { path, name: module } => self.member(path, module, name, hops),
            Value::Library(dotted) => vec![Value::Library([dotted, name].join("."))],
            Value::Production(dotted) => vec![Value::Production([dotted, name].join("."))],
            Value::Class(_) | Value::Instance(_) | Value::Receiver(_) | Value::Super(_) => {
                self.method(holder, name, hops)
            }
            Value::Function(_) | Value::Inherited(_) | Value::Mock | Value::Unknown => {
                vec![Value::Unknown]
            }
        }
    }

    fn global(&self, name: &str, file: u32, hops: u8) -> Option<Vec<Value>> {
        let module = At { file, scope: MODULE };
        if self.scope(module).bindings.contains_key(name) {
            return Some(self.bound(name, module, hops));
        }
        self.star_imported(name, file, hops)
    }
}

/// The union of some lists of possibilities.
fn all(mut lists: impl Iterator<Item = Vec<Value>>) -> Vec<Value> {
    // No list has a value twice, and there is usually only one list.
    let mut values = lists.next().unwrap_or_default();
    for value in lists.flatten() {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

#[derive(Default)]
pub struct Hierarchy<'a> {
    bases: FxHashMap<At, Vec<At>>,
    derived: FxHashMap<At, Vec<At>>,
    /// Every attribute that some class of the test code defines.
    members: FxHashSet<&'a str>,
    /// The classes that hold tests or extend a test case, with all above and below them.
    test_classes: FxHashSet<At>,
}
