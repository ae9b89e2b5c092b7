//! Chooses a function's replacements by its annotation, and by the types that it was seen to return.

use std::collections::BTreeSet;

use greenrot_harness::language::Subject;
use itertools::Itertools;
use ruff_python_ast::helpers::ReturnStatementVisitor;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Expr, StmtFunctionDef};

use crate::ast::{decorator, last_name, string};

/// A function that returns many types is killed by one of the first few, or by none.
const MOST_BODIES: usize = 5;

/// Each type as the probe names it, the annotations that mean it, and its bodies. The probe's
/// `VALUES` has the same bodies.
const TYPES: [(&str, &[&str], &[&str]); 13] = [
    ("bool", &["TypeGuard", "TypeIs"], &["return True", "return False"]),
    ("int", &[], &["return 0", "return 1"]),
    ("float", &[], &["return 0.0", "return 1.0"]),
    ("str", &[], &["return \"\"", "return \"A\""]),
    ("bytes", &[], &["return b\"\"", "return b\"A\""]),
    ("list", &["List"], &["return []"]),
    ("dict", &["Dict"], &["return {}"]),
    ("tuple", &["Tuple"], &["return ()"]),
    ("set", &["Set"], &["return set()"]),
    ("frozenset", &["FrozenSet"], &["return frozenset()"]),
    ("iterator", &["Iterator"], &["return iter(())"]),
    ("NoneType", &[], &["return None"]),
    ("object", &[], &["return None"]),
];

/// These stand in `Subject::returns` for a function that has only one fitting body.
const NOTHING: &str = "pass";
const ONE_YIELD: &str = "yield";
const NO_YIELD: &str = "yield from ()";
const NO_ASYNC_YIELD: &str = "return; yield";

pub fn subject(function: &StmtFunctionDef) -> Subject {
    let mut seen = ReturnStatementVisitor::default();
    seen.visit_body(&function.body);
    let gives_a_value = seen
        .returns
        .iter()
        .filter_map(|it| it.value.as_deref())
        .any(|it| !it.is_none_literal_expr());
    let only_body = match seen.is_generator {
        // A context manager that does not yield fails whatever the tests check.
        true if decorator(function, &["contextmanager", "asynccontextmanager", "fixture"])
            .is_some() =>
        {
            Some(ONE_YIELD)
        }
        true => Some(if function.is_async { NO_ASYNC_YIELD } else { NO_YIELD }),
        false => (!gives_a_value).then_some(NOTHING),
    };
    let declared = || function.returns.iter().flat_map(|it| types_in(it)).collect();
    let returns: Vec<_> = only_body.map_or_else(declared, |body| vec![body]);
    Subject {
        generator: seen.is_generator,
        returns: returns.into_iter().map(String::from).collect(),
        ..Subject::default()
    }
}

pub fn bodies(subject: &Subject, returned: &BTreeSet<String>) -> Vec<String> {
    if let Some(body) = [NOTHING, ONE_YIELD, NO_YIELD, NO_ASYNC_YIELD]
        .into_iter()
        .find(|it| subject.returns.contains(*it))
    {
        return vec![body.to_owned()];
    }
    let types = TYPES
        .iter()
        .filter(|(name, ..)| subject.returns.contains(*name) || returned.contains(*name));
    let bodies = types.flat_map(|(.., bodies)| *bodies).unique().take(MOST_BODIES);
    bodies.copied().pad_using(1, |_| "return None").map(String::from).collect()
}

/// The types of `TYPES` that an annotation allows. Any other name may be an alias, and says nothing.
fn types_in(annotation: &Expr) -> Vec<&'static str> {
    if let Some(text) = string(annotation) {
        let parsed = ruff_python_parser::parse_expression(text);
        return parsed.map_or(Vec::new(), |it| types_in(it.expr()));
    }
    match (annotation, last_name(annotation).unwrap_or_default()) {
        (Expr::NoneLiteral(_), _) => vec!["NoneType"],
        (Expr::BinOp(union), _) => [types_in(&union.left), types_in(&union.right)].concat(),
        (Expr::Tuple(members), _) => members.iter().flat_map(types_in).collect(),
        (Expr::Subscript(it), "Union") => types_in(&it.slice),
        (Expr::Subscript(it), "Optional") => [types_in(&it.slice), vec!["NoneType"]].concat(),
        (_, "object") => Vec::new(),
        (_, name) => {
            TYPES.iter().filter(|it| it.0 == name || it.1.contains(&name)).map(|it| it.0).collect()
        }
    }
}
