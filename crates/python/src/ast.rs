//! Helpers for querying Python's syntax tree.

use greenrot_core::model::Span;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Decorator, ExceptHandler, Expr, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};

pub fn span(node: &impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}

/// The span of a compound statement's header, such as `if x`, without the colon.
pub fn head(node: &impl Ranged, last: &impl Ranged) -> Span {
    span(&TextRange::new(node.start(), last.end()))
}

/// The keyword with which a node starts.
pub fn keyword(node: &impl Ranged, word: &str) -> Span {
    Span { end: u32::from(node.start()) + word.len() as u32, ..span(node) }
}

/// `b` for `b`, `a.b` and `a.b(c)`.
pub fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        Expr::Call(call) => last_name(&call.func),
        Expr::Subscript(subscript) => last_name(&subscript.value),
        _ => None,
    }
}

/// Whether the expression holds one of these names, plain or as an attribute.
pub fn mentions(expr: &Expr, names: &[&str]) -> bool {
    any_over_expr(expr, |part| {
        matches!(part, Expr::Name(_) | Expr::Attribute(_))
            && last_name(part).is_some_and(|name| names.contains(&name))
    })
}

pub fn decorator<'a>(function: &'a StmtFunctionDef, names: &[&str]) -> Option<&'a Decorator> {
    let is_named =
        |it: &&Decorator| last_name(&it.expression).is_some_and(|it| names.contains(&it));
    function.decorator_list.iter().find(is_named)
}

pub fn fixture_decorator(function: &StmtFunctionDef) -> Option<&Decorator> {
    decorator(function, &["fixture", "yield_fixture", "async_fixture"])
}

/// A keyword argument of a decorator.
pub fn option<'a>(decorator: &'a Decorator, name: &str) -> Option<&'a Expr> {
    Some(&decorator.expression.as_call_expr()?.arguments.find_keyword(name)?.value)
}

pub fn string(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// The blocks directly inside a statement, but not the body of a function or class.
pub fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::If(it) => {
            let clauses = it.elif_else_clauses.iter().map(|clause| &clause.body[..]);
            [&it.body[..]].into_iter().chain(clauses).collect()
        }
        Stmt::For(it) => vec![&it.body, &it.orelse],
        Stmt::While(it) => vec![&it.body, &it.orelse],
        Stmt::With(it) => vec![&it.body],
        Stmt::Match(it) => it.cases.iter().map(|case| &case.body[..]).collect(),
        Stmt::Try(it) => {
            let handlers = it.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| &it.body[..]);
            [&it.body[..]]
                .into_iter()
                .chain(handlers)
                .chain([&it.orelse[..], &it.finalbody])
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Every statement that runs in this body's own scope, at any depth.
pub fn statements_of_scope(body: &[Stmt]) -> Vec<&Stmt> {
    let mut statements = Vec::new();
    let mut pending: Vec<&Stmt> = body.iter().rev().collect();
    while let Some(statement) = pending.pop() {
        statements.push(statement);
        pending.extend(blocks(statement).into_iter().flatten().rev());
    }
    statements
}

/// `pass`, `...` or a string.
pub fn does_nothing(statement: &Stmt) -> bool {
    match statement {
        Stmt::Pass(_) => true,
        Stmt::Expr(it) => matches!(*it.value, Expr::StringLiteral(_) | Expr::EllipsisLiteral(_)),
        _ => false,
    }
}

/// Whether a base class is named like a test case, such as `TestCase` or `ApiTestBase`.
pub fn extends_a_test_case(class: &StmtClassDef) -> bool {
    class.bases().iter().filter_map(last_name).any(is_named_like_a_test_case)
}

pub fn is_named_like_a_test_case(name: &str) -> bool {
    name.contains("TestCase") || ["Test", "TestBase"].iter().any(|end| name.ends_with(end))
}

/// The names that a `del` statement removes.
pub fn deleted_names(statement: &Stmt) -> impl Iterator<Item = &str> {
    let targets = statement.as_delete_stmt().into_iter().flat_map(|it| &it.targets);
    let targets = targets.flat_map(|it| match it {
        Expr::Tuple(tuple) => &tuple.elts[..],
        one => std::slice::from_ref(one),
    });
    targets.filter_map(|it| Some(it.as_name_expr()?.id.as_str()))
}
