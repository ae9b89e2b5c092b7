//! Replaces an assertion that can only fail with the framework's `fail`.

use std::ops::Range;

use greenrot_core::verdict::{Finding, Site};
use greenrot_repair::{Edit, Proposal, Repair, refusal};
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, ExprCall, Operator, Stmt};

use super::idiom::{Idiom, Opening};
use super::module::range;
use super::place::{Place, Reach};
use crate::ast::last_name;

/// The parts of an assertion, whether it is the statement or a call.
struct Parts<'a> {
    whole: Range<usize>,
    operands: &'a [Expr],
    /// The message, and its range including any parentheses around it.
    message: Option<(&'a Expr, Range<usize>)>,
}

pub fn use_fail(place: &Place, finding: &Finding) -> Proposal {
    let module = place.module;
    let call = place.call_at(finding.at.span);
    let parts = match (call, place.statement()) {
        (Some(call), _) => parts_of_call(place, call),
        (None, Stmt::Assert(it)) => Parts {
            whole: range(it),
            operands: std::slice::from_ref(&it.test),
            message: it.msg.as_deref().map(|msg| (msg, module.with_parentheses(msg, it.into()))),
        },
        _ => return Err(refusal::NO_PLAIN_ASSERTION.into()),
    };
    let has_effect = |expr: &Expr| {
        matches!(expr, Expr::Call(_) | Expr::Await(_) | Expr::Named(_) | Expr::Yield(_))
    };
    if parts.operands.iter().any(|operand| any_over_expr(operand, has_effect)) {
        return Err(refusal::CONDITION_RUNS_CODE.into());
    }
    let receiver = call
        .and_then(|call| call.func.as_attribute_expr())
        .filter(|it| is_unittest_method(&it.attr));
    let idiom =
        receiver.map_or_else(|| Idiom::at(place), |it| Idiom::Unittest(module.code(&*it.value)));
    if idiom == Idiom::Pytest && escapes_a_handler(place, finding) {
        return Err(
            "a handler around it catches AssertionError, but not what `pytest.fail` raises".into(),
        );
    }
    if idiom == Idiom::Plain && parts.whole != range(place.statement()) {
        return Err("it is inside an expression, and no `fail` is at hand there".into());
    }
    let fail = idiom.fail(module);
    let edits = edits(place, &parts, &fail, idiom == Idiom::Pytest);
    Ok(Repair::new(format!("use `{}`", fail.code), edits).importing(fail.import))
}

/// `needs_text` is set for `pytest.fail`, which accepts only a string.
fn edits(place: &Place, parts: &Parts, fail: &Opening, needs_text: bool) -> Vec<Edit> {
    let (module, whole, fail) = (place.module, parts.whole.clone(), &fail.code);
    let Some((message, written)) = &parts.message else {
        return vec![Edit::replace(
            whole,
            format!("{fail}({})", implied_message(place, parts.operands)),
        )];
    };
    let (open, close) = match (needs_text && !is_text(message), *written != range(*message)) {
        (true, _) => ("(str(", "))"),
        (false, true) => ("", ""),
        (false, false) => ("(", ")"),
    };
    // A call whose arguments have lines of their own keeps its layout.
    let rest = &module.text.0[written.end..whole.end];
    if open == "(" && rest.ends_with(')') && module.text.starts_line(written.start) {
        let opening = format!("{fail}(\n{}", module.text.indent(written.start));
        return vec![Edit::replace(whole.start..written.start, opening)];
    }
    vec![
        Edit::replace(whole.start..written.start, format!("{fail}{open}")),
        Edit::replace(written.end..whole.end, close),
    ]
}

/// Derives a message: the string in `assert not "why"`, or the variable in `assert error is None`.
fn implied_message(place: &Place, operands: &[Expr]) -> String {
    let mut found = None;
    if let [operand] = operands {
        any_over_expr(operand, |part| {
            found = match part {
                Expr::StringLiteral(it) if !it.value.is_empty() && !operand.is_compare_expr() => {
                    Some(place.module.code(part).to_owned())
                }
                Expr::FString(_) => Some(place.module.code(part).to_owned()),
                Expr::Name(name) if !operand.is_bool_op_expr() => {
                    Some(format!("repr({})", name.id))
                }
                _ => None,
            };
            found.is_some()
        });
    }
    found.unwrap_or_default()
}

fn parts_of_call<'a>(place: &Place<'a>, call: &'a ExprCall) -> Parts<'a> {
    let compares =
        matches!(last_name(&call.func), Some("assertEqual" | "assertEquals" | "assertIs"));
    let arguments = &call.arguments;
    let (operands, rest) =
        arguments.args.split_at(arguments.args.len().min(1 + usize::from(compares)));
    let message = rest.first().or(arguments.keywords.first().map(|keyword| &keyword.value));
    let message = message.map(|it| (it, place.module.with_parentheses(it, arguments.into())));
    Parts { whole: range(call), operands, message }
}

fn is_unittest_method(name: &str) -> bool {
    !name.contains('_') && (name.starts_with("assert") || name.starts_with("fail"))
}

/// Whether the expression is certainly a string.
pub fn is_text(expr: &Expr) -> bool {
    match expr {
        Expr::StringLiteral(_) | Expr::FString(_) => true,
        Expr::BinOp(it) => matches!(it.op, Operator::Mod | Operator::Add) && is_text(&it.left),
        Expr::Call(call) => match &*call.func {
            Expr::Name(name) => name.id == "str" || name.id == "repr",
            Expr::Attribute(it) => {
                matches!(it.attr.as_str(), "format" | "join") && is_text(&it.value)
            }
            _ => false,
        },
        _ => false,
    }
}

/// Whether a handler catches the assertion but would miss `pytest.fail`, a `BaseException`.
fn escapes_a_handler(place: &Place, finding: &Finding) -> bool {
    let is_guarded = |site: &Site| place.module.overview.is_guarded(site.function);
    let in_test = place.functions().next().is_some_and(|(at, _)| at.is_test_of(finding));
    // A callback is most likely called from under the handlers that it is written in.
    let mut catchers = place
        .outwards()
        .filter(|it| it.statement().is_function_def_stmt())
        .chain([place.clone()])
        .flat_map(|it| it.catchers());
    catchers.any(|(at, reach)| match at.statement() {
        Stmt::Try(it) => {
            let first = it.handlers.iter().map(Reach::of_handler).find(|it| *it > Reach::Nothing);
            first.is_some_and(|reach| reach < Reach::Everything)
        }
        _ => matches!(reach, Reach::Assertion | Reach::Exception),
    }) || (!in_test && finding.sites.iter().any(is_guarded))
}
