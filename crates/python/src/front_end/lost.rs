//! Finds the tests that a later definition shadows, or that a runner may not collect.

use greenrot_core::model::{Loss, LostTest};
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Decorator, Identifier, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::calls::Callee;
use super::resolve::{At, Resolver};
use super::scopes::{MODULE, ScopeId, ScopeKind, Scopes};
use super::strays;
use crate::ast::{decorator, fixture_decorator, last_name, span};

pub fn tests(resolver: &Resolver, file: u32) -> Vec<LostTest> {
    let source = &resolver.layout.sources[file as usize];
    let mut search = Search { resolver, file, scopes: resolver.scopes(file), lost: Vec::new() };
    if source.holds_tests {
        search.body(search.scopes.body, MODULE);
    }
    search.lost.extend(strays::misnamed(resolver, file));
    search.lost.extend(strays::whole_file(resolver, file));
    search.lost
}

struct Search<'a> {
    resolver: &'a Resolver<'a>,
    file: u32,
    scopes: &'a Scopes<'a>,
    lost: Vec<LostTest>,
}

impl Search<'_> {
    /// Searches a block. Definitions under a condition are skipped, as they are alternatives.
    fn body(&mut self, body: &[Stmt], scope: ScopeId) {
        let mut last_of_name = rustc_hash::FxHashMap::default();
        let mut replacements = vec![None; body.len()];
        for (position, name) in
            body.iter().enumerate().filter_map(|(at, it)| Some((at, name_of(it)?)))
        {
            if let Some(earlier) = last_of_name.insert(name.as_str(), position) {
                replacements[earlier] = Some(position);
            }
        }
        for (position, statement) in body.iter().enumerate() {
            let (Some(name), Some(id)) = (name_of(statement), self.scope_of(statement, scope))
            else {
                continue;
            };
            let functions = self.tests_in(id);
            if functions.is_empty() {
                continue;
            }
            let replacement =
                replacements[position].filter(|later| !uses(&body[position + 1..=*later], name));
            let loss = match replacement.and_then(|later| name_of(&body[later])) {
                Some(by) if !is_registered(statement) => Some(Loss::Shadowed { by: span(by) }),
                None if scope == MODULE && self.looks_runnable(statement, name) => {
                    Some(Loss::Suspected)
                }
                None if statement
                    .as_function_def_stmt()
                    .is_some_and(|it| self.may_be_dropped(it, scope)) =>
                {
                    Some(Loss::Suspected)
                }
                _ => None,
            };
            if let (Stmt::ClassDef(class), None | Some(Loss::Suspected)) = (statement, &loss) {
                self.body(&class.body, id);
            }
            let (name, name_span) = (self.scopes.qualified_name(id), span(name));
            self.lost.extend(loss.map(|loss| LostTest {
                name,
                name_span,
                functions,
                loss,
                doubtful: false,
            }));
        }
    }

    /// Whether a decorator may have left the runner no function, or no case of it.
    fn may_be_dropped(&self, test: &StmtFunctionDef, scope: ScopeId) -> bool {
        let is_own = |it: &Decorator| {
            matches!(
                self.resolver.callee(&it.expression, At { file: self.file, scope }),
                Callee::Functions(_)
            )
        };
        decorator(test, &["skip", "skipif"]).is_none()
            && (decorator(test, &["parametrize"]).is_some()
                || test.decorator_list.iter().any(is_own))
    }

    fn scope_of(&self, definition: &Stmt, holder: ScopeId) -> Option<ScopeId> {
        let mut children = self.scopes.children_within(holder, definition.range());
        children.find(|it| self.scopes.get(*it).range == definition.range())
    }

    /// The tests in a scope: the function itself if it is a test, or the tests of a class.
    fn tests_in(&self, id: ScopeId) -> Vec<u32> {
        let scope = self.scopes.get(id);
        match scope.kind {
            ScopeKind::Class(_) => {
                scope.children.iter().flat_map(|it| self.tests_in(*it)).collect()
            }
            ScopeKind::Function(function) if fixture_decorator(function).is_none() => {
                let is_test = self.resolver.conventions.is_named_like_a_test(&function.name);
                scope.function.into_iter().filter(|_| is_test).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the definition is meant for a runner. A mixin or helper would be used somewhere.
    fn looks_runnable(&self, definition: &Stmt, name: &str) -> bool {
        let is_template = ["Mixin", "MixIn", "Base", "Abstract"].iter().any(|it| name.contains(it))
            || name.starts_with('_');
        let is_plausible = match definition {
            Stmt::FunctionDef(function) => {
                function.parameters.is_empty() && name.starts_with("test_")
            }
            _ => name.to_ascii_lowercase().contains("test") && !is_template,
        };
        is_plausible && !is_registered(definition) && !self.resolver.is_named(self.file, name)
    }
}

fn name_of(statement: &Stmt) -> Option<&Identifier> {
    match statement {
        Stmt::FunctionDef(function) => Some(&function.name),
        Stmt::ClassDef(class) => Some(&class.name),
        _ => None,
    }
}

/// Whether a decorator may have stored the definition, so that shadowing does not lose it.
fn is_registered(definition: &Stmt) -> bool {
    let decorators = match definition {
        Stmt::FunctionDef(function) => &function.decorator_list[..],
        Stmt::ClassDef(class) => &class.decorator_list[..],
        _ => &[],
    };
    let keepers = ["register", "overload", "expand", "parameterized_class", "instantiate"];
    decorators
        .iter()
        .filter_map(|it| last_name(&it.expression))
        .any(|name| keepers.iter().any(|it| name.contains(it)))
}

/// Whether these statements read the name when they run, and so may keep its old definition.
fn uses(statements: &[Stmt], name: &str) -> bool {
    let reads = |expr: &ruff_python_ast::Expr| expr.as_name_expr().is_some_and(|it| it.id == name);
    statements.iter().any(|statement| match statement {
        Stmt::FunctionDef(function) => function
            .decorator_list
            .iter()
            .any(|it| ruff_python_ast::helpers::any_over_expr(&it.expression, reads)),
        Stmt::ClassDef(class) => {
            class.bases().iter().any(|it| ruff_python_ast::helpers::any_over_expr(it, reads))
        }
        _ => any_over_body(std::slice::from_ref(statement), reads),
    })
}
