//! Recognises the functions that nobody would write an assertion for.

use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use crate::ast::{blocks, decorator, does_nothing, last_name};

const DESCRIBERS: [&str; 3] = ["__repr__", "__str__", "__hash__"];
const LOG_LEVELS: [&str; 8] =
    ["debug", "info", "warn", "warning", "error", "exception", "critical", "log"];
/// These compile the function from its bytecode or its source, and would stumble over a switch.
const COMPILERS: [&str; 8] =
    ["jit", "njit", "vectorize", "guvectorize", "cfunc", "stencil", "script", "kernel"];

pub fn is_trivial(function: &StmtFunctionDef) -> bool {
    let is_constructor = function.name.as_str() == "__init__";
    let is_stored = |target: &Expr, value: &Expr| {
        let is_parameter =
            value.as_name_expr().is_some_and(|it| function.parameters.includes(&it.id));
        let is_field = target
            .as_attribute_expr()
            .zip(function.parameters.iter().next())
            .is_some_and(|(field, own)| {
                field.value.as_name_expr().is_some_and(|it| it.id == own.name().id)
                    && ["self", "cls"].contains(&own.name().as_str())
            });
        is_field && (is_parameter || (is_constructor && is_plain(value)))
    };
    let is_slight = |statement: &Stmt| match statement {
        Stmt::Return(it) => it.value.as_deref().is_none_or(is_plain),
        Stmt::Raise(it) => it.exc.as_deref().and_then(last_name) == Some("NotImplementedError"),
        Stmt::Assign(it) => it.targets.iter().all(|target| is_stored(target, &it.value)),
        Stmt::AnnAssign(it) => it.value.as_ref().is_none_or(|value| is_stored(&it.target, value)),
        Stmt::Expr(it) if is_constructor && last_name(&it.value) == Some("__init__") => true,
        _ => only_logs(statement),
    };
    DESCRIBERS.contains(&function.name.as_str())
        || decorator(function, &COMPILERS).is_some()
        || function.body.iter().all(is_slight)
}

/// A constant, an empty collection, a variable or a field.
fn is_plain(value: &Expr) -> bool {
    match value {
        Expr::Name(_) => true,
        Expr::Attribute(it) => it.value.is_name_expr(),
        Expr::UnaryOp(it) => it.operand.is_number_literal_expr(),
        Expr::List(it) => it.is_empty(),
        Expr::Tuple(it) => it.is_empty(),
        Expr::Dict(it) => it.is_empty(),
        _ => value.is_literal_expr(),
    }
}

fn only_logs(statement: &Stmt) -> bool {
    let is_logging = |call: &Expr| {
        let method = call.as_call_expr()?.func.as_attribute_expr()?;
        let logger = last_name(&method.value)?.to_lowercase();
        let is_logger =
            ["log", "logger", "logging", "getlogger"].contains(&logger.rsplit('_').next()?);
        Some(is_logger && LOG_LEVELS.contains(&method.attr.as_str()))
    };
    match statement {
        _ if does_nothing(statement) => true,
        Stmt::Expr(it) => is_logging(&it.value) == Some(true),
        Stmt::If(_) => blocks(statement).into_iter().flatten().all(only_logs),
        _ => false,
    }
}
