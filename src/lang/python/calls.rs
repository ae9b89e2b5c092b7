//! What a call is to a test: an assertion, a `fail`, a skip, a call into test code, or nothing.

use ruff_python_ast::Expr;

use super::layout::is_test_support;
use super::resolve::{At, Resolver, Value};
use super::syntax::last_name;
use crate::model::FunctionId;

#[derive(Debug, Clone, PartialEq)]
pub enum Callee {
    /// By its plain name.
    Assertion(String),
    Fail,
    Skip,
    Functions(Vec<FunctionId>),
    /// Named like a check, but not known to be one.
    Doubtful,
    Other,
}

/// The checks of libraries that are not named `assert...`, by the library's top-level name.
#[rustfmt::skip]
const LIBRARY_CHECKS: &[(&str, &[&str])] = &[
    ("pytest", &["raises", "warns", "deprecated_call", "RaisesGroup", "assume"]),
    ("trio", &["RaisesGroup"]),
    ("testtools", &["ExpectedException"]),
    ("pytest_regressions", &["check"]),
    ("approvaltests", &["verify", "verify_all", "verify_as_json", "verify_file", "verify_all_combinations"]),
    ("mockito", &["verify", "verifyNoMoreInteractions", "verifyZeroInteractions", "verifyStubbedInvocationsAreUsed"]),
    ("playwright", &["expect"]),
    ("expects", &["expect"]),
    ("sure", &["expect"]),
    ("delayed_assert", &["expect"]),
    ("nose", &["eq_", "ok_"]),
    ("testfixtures", &["compare", "ShouldRaise", "ShouldWarn", "ShouldNotWarn"]),
    ("pytest_check", &[
        "equal", "not_equal", "is_", "is_not", "is_true", "is_false", "is_none", "is_not_none", "is_nan", "is_not_nan",
        "is_in", "is_not_in", "is_instance", "is_not_instance", "almost_equal", "not_almost_equal", "greater",
        "greater_equal", "less", "less_equal", "between", "between_equal", "raises",
    ]),
    ("hamcrest", &["assert_that"]),
    ("assertpy", &["assert_that"]),
];

/// The fixtures of plugins that are checks or have some, each with its library's name for it.
#[rustfmt::skip]
const PLUGIN_FIXTURES: &[(&str, &[&str])] = &[
    ("pytest_check", &["check"]),
    ("pytest_regressions", &["data_regression", "dataframe_regression", "file_regression", "image_regression",
                             "ndarrays_regression", "num_regression"]),
];

/// Checks whose names tell them on any receiver: those of pytester's `LineMatcher`.
#[rustfmt::skip]
const DISTINCT_CHECKS: [&str; 6] = [
    "fnmatch_lines", "fnmatch_lines_random", "no_fnmatch_line", "re_match_lines", "re_match_lines_random", "no_re_match_line",
];

const INHERITED_CHECKS: [&str; 4] =
    ["successResultOf", "failureResultOf", "expectThat", "expectFailure"];

/// What a fixture of this name is, where no test code defines one.
pub fn plugin_fixture(name: &str) -> Option<Value> {
    let (library, _) = PLUGIN_FIXTURES.iter().find(|(_, fixtures)| fixtures.contains(&name))?;
    Some(Value::Library(format!("{library}.{name}")))
}

pub fn is_test_library(module: &str) -> bool {
    let top = module.split('.').next().unwrap_or_default();
    top == "unittest" || top == "mock" || LIBRARY_CHECKS.iter().any(|(library, _)| *library == top)
}

/// Whether `from module import *` brings a check of this name.
pub fn is_in_library(module: &str, name: &str) -> bool {
    let top = module.split('.').next().unwrap_or_default();
    LIBRARY_CHECKS.iter().any(|(library, checks)| *library == top && checks.contains(&name))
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
        match value {
            Value::Function(function) => self.functions(&[*function]),
            Value::Class(class) => self.constructor(*class, "__init__"),
            Value::Instance(class) => self.constructor(*class, "__call__"),
            Value::Inherited(_) if name == "fail" => Callee::Fail,
            Value::Inherited(_) if name == "skipTest" => Callee::Skip,
            Value::Inherited(_) if INHERITED_CHECKS.contains(&name) => assertion(),
            Value::Library(_) if top == "pytest" && name == "fail" => Callee::Fail,
            Value::Library(_)
                if top == "pytest"
                    && matches!(name, "skip" | "xfail")
                    && !module.ends_with("mark") =>
            {
                Callee::Skip
            }
            Value::Library(_) if is_in_library(top, name) => assertion(),
            Value::Library(_) if top == "pytest_check" && name == "fail" => Callee::Fail,
            Value::Unknown if DISTINCT_CHECKS.contains(&name) => assertion(),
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
        is_in_library("pytest", name)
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
