//! How a test fails, skips and asserts, in the framework that its file already uses.

use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Stmt, StmtClassDef};

use super::imports::{name_of_member, name_of_module};
use super::module::{Module, range};
use super::place::Place;
use crate::ast::{decorator, last_name, span};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Idiom<'a> {
    /// Holds the name of the `TestCase` instance, usually `self`.
    Unittest(&'a str),
    Pytest,
    /// Neither framework is available, as in a helper function of a unittest suite.
    Plain,
}

/// The start of a statement or call, up to its opening parenthesis, and the import that it needs.
pub struct Opening {
    pub code: String,
    pub import: Option<String>,
}

impl<'a> Idiom<'a> {
    pub fn at(place: &Place<'a>) -> Self {
        let module = place.module;
        if let Some(name) = test_case_at(place) {
            return Self::Unittest(name);
        }
        let uses_pytest = module.uses_pytest.get_or_init(|| {
            // A repair must not make a unittest suite depend on pytest.
            let mut classes = module.body().iter().filter_map(Stmt::as_class_def_stmt);
            let is_run_by_pytest = || module.overview.some_test_id_holds(".py::");
            module.imports_from("pytest")
                || (is_run_by_pytest() && !classes.any(|it| is_test_case(module, it)))
        });
        if *uses_pytest { Self::Pytest } else { Self::Plain }
    }

    pub fn fail(self, module: &Module) -> Opening {
        match self {
            Self::Unittest(name) => Opening { code: format!("{name}.fail"), import: None },
            Self::Pytest => member(module, "pytest", "fail"),
            Self::Plain => Opening { code: "raise AssertionError".into(), import: None },
        }
    }

    pub fn skip(self, module: &Module) -> Opening {
        match self {
            Self::Unittest(name) => Opening { code: format!("{name}.skipTest"), import: None },
            Self::Pytest => member(module, "pytest", "skip"),
            Self::Plain => {
                let class = member(module, "unittest", "SkipTest");
                Opening { code: format!("raise {}", class.code), ..class }
            }
        }
    }

    pub fn assert(self, module: &Module, condition: &str, message: &str) -> String {
        let message = module.string(message);
        match self {
            Self::Unittest(name) => format!("{name}.assertTrue({condition}, {message})"),
            _ => format!("assert {condition}, {message}"),
        }
    }

    /// Under pytest no message is added, as pytest already shows the empty collection.
    pub fn assert_has_items(self, module: &Module, items: &str, message: &str) -> String {
        match self {
            Self::Pytest => format!("assert {items}"),
            _ => self.assert(module, items, message),
        }
    }

    /// Under unittest this uses `fail`, as `assertTrue` would prefix "False is not true".
    pub fn assert_flag(self, module: &Module, beside: &Stmt, flag: &str, message: &str) -> String {
        match self {
            Self::Unittest(_) => {
                let fail = self.fail(module).with_message(module, message);
                format!("if not {flag}:\n{}{fail}", module.unit(beside))
            }
            _ => self.assert(module, flag, message),
        }
    }
}

impl Opening {
    pub fn with_message(&self, module: &Module, message: &str) -> String {
        format!("{}({})", self.code, module.string(message))
    }
}

/// A library's member, spelled as the file's imports have it.
pub fn member(module: &Module, library: &str, name: &str) -> Opening {
    let body = &module.imports;
    let known = (name_of_member(body, library, name).map(String::from))
        .or_else(|| Some(format!("{}.{name}", name_of_module(body, library)?)));
    let import = known.is_none().then(|| library.to_owned());
    Opening { code: known.unwrap_or_else(|| format!("{library}.{name}")), import }
}

/// The name of `self` in the enclosing `TestCase` method, unless an inner function shadows it.
fn test_case_at<'a>(place: &Place<'a>) -> Option<&'a str> {
    let mut hidden = Vec::new();
    for (at, function) in place.functions() {
        let names: Vec<&str> = function.parameters.iter().map(|it| it.name().as_str()).collect();
        let class = at.parent().and_then(|parent| parent.statement().as_class_def_stmt());
        if class.is_some_and(|class| is_test_case(place.module, class))
            && decorator(function, &["staticmethod", "classmethod"]).is_none()
        {
            return names.first().copied().filter(|name| !hidden.contains(name));
        }
        hidden.extend(names);
    }
    None
}

fn is_test_case(module: &Module, class: &StmtClassDef) -> bool {
    let mut known = module.test_cases.borrow_mut();
    *known.entry(range(class).start).or_insert_with(|| looks_like_a_test_case(module, class))
}

/// Judges by the class's bases or, for a mixin, by its calls to methods such as `assertEqual`.
fn looks_like_a_test_case(module: &Module, class: &StmtClassDef) -> bool {
    let own = module.file.classes.iter().filter(|it| it.span == span(class));
    let mut lineage: Vec<_> = own.map(|class| (module.file, class)).collect();
    let mut next = 0;
    while let Some(&(file, class)) = lineage.get(next) {
        // The model lists only bases in the test code, so a library's base is read from the source.
        let code = &file.text[class.span.range()];
        let head = code
            .split_once("class ")
            .map_or("", |(_, rest)| rest.split(':').next().unwrap_or(rest));
        let bases = head.split_once('(').map_or("", |(_, bases)| bases);
        if bases.matches("TestCase").count()
            > class.bases.iter().filter(|it| it.contains("TestCase")).count()
        {
            return true;
        }
        let bases = class.bases.iter().flat_map(|base| module.overview.classes_named(base));
        let new: Vec<_> =
            bases.filter(|(_, it)| lineage.iter().all(|(_, seen)| seen.name != it.name)).collect();
        lineage.extend(new);
        next += 1;
    }
    let methods = [
        "assertEqual",
        "assertTrue",
        "assertFalse",
        "assertRaises",
        "assertIn",
        "assertIs",
        "skipTest",
    ];
    let is_own = |name: &str| module.overview.has_function(name);
    any_over_body(&class.body, |expr| {
        expr.as_attribute_expr().is_some_and(|it| {
            last_name(&it.value) == Some("self")
                && methods.contains(&it.attr.as_str())
                && !is_own(&it.attr)
        })
    })
}
