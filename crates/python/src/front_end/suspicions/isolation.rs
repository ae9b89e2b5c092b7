//! Tests that name nothing of the project, and so cannot notice any change to it.

use greenrot_core::model::{Sign, StepKind, Suspicion};
use ruff_python_ast::helpers::{any_over_body, any_over_expr};
use ruff_python_ast::{Expr, Stmt};

use super::Inspector;
use crate::ast::{last_name, statements_of_scope};
use crate::front_end::calls::Callee;
use crate::front_end::resolve::{At, Value};
use crate::front_end::scopes::{Binding, MODULE, ScopeKind};

/// Built-ins and modules into which a project cannot hook its own code.
#[rustfmt::skip]
const CLOSED: [&str; 43] = [
    "abs", "all", "any", "bool", "dict", "divmod", "enumerate", "filter", "float", "frozenset", "int", "isinstance", "len", "list",
    "map", "max", "min", "next", "pow", "print", "range", "reversed", "round", "set", "sorted", "str", "sum", "tuple", "zip",
    "ValueError", "KeyError", "TypeError", "ZeroDivisionError", "Exception",
    "math", "re", "json", "itertools", "functools", "operator", "collections", "statistics", "string",
];

/// How many variables and functions of the test's module are followed.
const MOST_HOPS: u8 = 3;

/// A base class of the project may add assertions, and those are then code under test.
fn is_unittests_own(method: &str) -> bool {
    #[rustfmt::skip]
    const CLAIMS: [&str; 23] = [
        "Equal", "Equals", "True", "False", "Is", "IsNone", "In", "IsInstance", "Raises", "RaisesRegex", "AlmostEqual", "Greater",
        "GreaterEqual", "Less", "LessEqual", "Regex", "CountEqual", "MultiLineEqual", "SequenceEqual", "ListEqual", "TupleEqual",
        "SetEqual", "DictEqual",
    ];
    method.strip_prefix("assert").is_some_and(|claim| CLAIMS.contains(&&*claim.replace("Not", "")))
}

impl Inspector<'_, '_> {
    pub(super) fn isolation(&mut self) {
        let definition = self.definition;
        let decorators = || definition.decorator_list.iter().map(|it| &it.expression);
        let is_given =
            |name: &str| name == "self" || decorators().any(|it| self.code(it).contains(name));
        let is_a_list_of_cases = |it: &Expr| {
            last_name(it) == Some("parametrize")
                && !self.code(it).contains("indirect")
                && !any_over_expr(it, |it| self.is_open(it, self.at, 0))
        };
        if self.resolver.layout.has_production_code
            && self.resolver.scopes(self.at.file).star_imports.is_empty()
            && definition.parameters.iter().all(|it| is_given(it.name()))
            && decorators().all(is_a_list_of_cases)
            && self.is_closed(&definition.body, self.at, 0)
        {
            let steps = self.function.body.all_steps().into_iter();
            let assertions = steps
                .filter(|step| matches!(step.kind, StepKind::Assertion(it) if it.flaw.is_none()));
            self.found.extend(assertions.filter_map(|step| {
                Some(Suspicion::of_source(Sign::NoProductionCode, step.span, step.point?))
            }));
        }
    }

    fn is_closed(&self, body: &[Stmt], at: At, hops: u8) -> bool {
        let reaches_out = |it: &&Stmt| {
            matches!(
                it,
                Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::ClassDef(_) | Stmt::Global(_)
            )
        };
        !any_over_body(body, |it| self.is_open(it, at, hops))
            && !statements_of_scope(body).iter().any(reaches_out)
    }

    /// Whether the expression itself, leaving its parts aside, may lead to the project's code.
    fn is_open(&self, expr: &Expr, at: At, hops: u8) -> bool {
        match expr {
            Expr::Attribute(it) => match self.code(&*it.value) {
                "self" => {
                    !(is_unittests_own(&it.attr)
                        && self.callee(expr) == Callee::Assertion(it.attr.to_string()))
                }
                "pytest" => !["raises", "approx", "mark", "param"].contains(&it.attr.as_str()),
                // A project may register a codec.
                _ => ["encode", "decode"].contains(&it.attr.as_str()),
            },
            Expr::Name(name) if name.ctx.is_load() && name.id != "pytest" => {
                self.is_open_name(expr, &name.id, at, hops)
            }
            _ => false,
        }
    }

    fn is_open_name(&self, expr: &Expr, name: &str, at: At, hops: u8) -> bool {
        let is_closed_library = || {
            let values = self.resolver.resolve(expr, at);
            matches!(&values[..], [Value::Library(it)] if CLOSED.contains(&it.split('.').next().unwrap_or(it)))
        };
        match self.resolver.bindings(name, at) {
            None => !is_closed_library() && !self.is_a_parameter_within(name, at),
            Some((_, owner)) if owner.scope != MODULE => false,
            Some(([Binding::Import(_)], _)) => !is_closed_library(),
            Some(([Binding::Value(value, _)], module)) if hops < MOST_HOPS => {
                // Other code may fill a module's empty list, or change anything but a constant.
                name.contains(char::is_lowercase)
                    || self.code(*value).len() <= 2
                    || any_over_expr(value, |it| self.is_open(it, module, hops + 1))
            }
            Some(([Binding::Definition(scope)], module)) if hops < MOST_HOPS => {
                let at = At { scope: *scope, ..module };
                !matches!(self.resolver.scope(at).kind, ScopeKind::Function(it) if it.decorator_list.is_empty() && self.is_closed(&it.body, at, hops + 1))
            }
            Some(_) => true,
        }
    }

    /// Whether a lambda or function that is written directly in this scope has such a variable.
    fn is_a_parameter_within(&self, name: &str, at: At) -> bool {
        let scopes = self.resolver.scopes(at.file);
        scopes.get(at.scope).children.iter().any(|it| scopes.get(*it).bindings.contains_key(name))
    }
}
