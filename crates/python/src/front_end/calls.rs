//! Classifies a call as an assertion, a `fail`, a skip, a call into test code, or none of these.

use greenrot_core::model::FunctionId;
use ruff_python_ast::Expr;

use super::layout::is_test_support;
use super::resolve::{At, Resolver, Value};
use crate::ast::last_name;
use crate::library::{self, ANY_RECEIVER, INHERITED, Meaning, is_check};

#[derive(Debug, Clone, PartialEq)]
pub enum Callee {
    /// Holds the assertion's unqualified name.
    Assertion(String),
    Fail,
    Skip,
    Functions(Vec<FunctionId>),
    /// Named like a check, but not known to be one.
    Doubtful,
    Other,
}

pub fn is_named_like_an_assertion(name: &str) -> bool {
    let follows = |rest: &str| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase());
    let name = name.trim_start_matches("django_");
    name.strip_prefix("assert").is_some_and(follows)
        || name.starts_with("failUnless")
        || name.starts_with("failIf")
}

impl Resolver<'_> {
    pub fn callee(&self, expr: &Expr, at: At) -> Callee {
        let written = expr
            .as_attribute_expr()
            .map(|it| it.attr.as_str())
            .or(expr.as_name_expr().map(|it| it.id.as_str()));
        let values = self.resolve(expr, at);
        let mut callees =
            values.iter().map(|value| self.classify(value, written.unwrap_or_default()));
        let first = callees.next().unwrap_or(Callee::Other);
        callees.fold(first, |all, next| match (all, next) {
            (Callee::Functions(mut all), Callee::Functions(next)) => {
                all.extend(next);
                Callee::Functions(all)
            }
            (all, next)
                if all == next
                    || matches!((&all, &next), (Callee::Assertion(_), Callee::Assertion(_))) =>
            {
                all
            }
            (Callee::Functions(_) | Callee::Other, Callee::Functions(_) | Callee::Other) => {
                Callee::Other
            }
            _ => Callee::Doubtful,
        })
    }

    /// Whether raising this fails a test in the way that an assertion does.
    pub fn is_assertion_error(error: &Expr) -> bool {
        matches!(last_name(error), Some("AssertionError" | "failureException"))
    }

    fn classify(&self, value: &Value, written: &str) -> Callee {
        let dotted = match value {
            Value::Library(name) | Value::Production(name) | Value::Inherited(name) => {
                name.as_str()
            }
            _ => written,
        };
        let (module, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let top = module.split('.').next().unwrap_or_default().trim_start_matches('_');
        let assertion = || Callee::Assertion(name.to_owned());
        if self.project.settings.assertions.iter().any(|it| it == dotted || it == name) {
            return assertion();
        }
        let meaning = match value {
            Value::Inherited(_) => library::look_up(INHERITED, name),
            Value::Library(_) if !module.ends_with("mark") => library::look_up(top, name),
            Value::Unknown => library::look_up(ANY_RECEIVER, name),
            _ => None,
        };
        match meaning {
            Some(Meaning::Checks) => return assertion(),
            Some(Meaning::Fails) => return Callee::Fail,
            Some(Meaning::Skips) => return Callee::Skip,
            None => {}
        }
        match value {
            Value::Function(function) => self.functions(&[*function]),
            Value::Class(class) => self.constructor(*class, "__init__"),
            Value::Instance(class) => self.constructor(*class, "__call__"),
            Value::Production(_) if is_test_support(module) && self.is_shipped_check(name) => {
                assertion()
            }
            _ if name == "fail" => Callee::Doubtful,
            _ if !is_named_like_an_assertion(name) => Callee::Other,
            Value::Library(_) if top == "typing" || top == "typing_extensions" => Callee::Doubtful,
            Value::Production(_) if !is_test_support(module) => Callee::Doubtful,
            Value::Unknown
                if self.layout.production_names.contains(name)
                    && !name.starts_with("assert_called") =>
            {
                Callee::Doubtful
            }
            _ => assertion(),
        }
    }

    /// A project's testing module may wrap pytest's checks, as SymPy's does, or have its own.
    fn is_shipped_check(&self, name: &str) -> bool {
        is_check("pytest", name)
            || name.starts_with("expect_raises")
            || self.layout.shipped_checks.contains(name)
    }

    fn constructor(&self, class: At, name: &str) -> Callee {
        let methods = self.special_method(class, name);
        methods.map_or(Callee::Other, |methods| self.functions(&methods))
    }

    fn functions(&self, functions: &[At]) -> Callee {
        let id = |at: &At| Some(FunctionId { file: at.file, index: self.scope(*at).function? });
        Callee::Functions(functions.iter().filter_map(id).collect())
    }
}
