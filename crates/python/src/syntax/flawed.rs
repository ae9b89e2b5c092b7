//! Rewrites an unfinished or always-true assertion into the one that was meant.

use std::ops::Range;

use greenrot_core::model::StepKind;
use greenrot_core::verdict::Finding;
use greenrot_repair::{Edit, Proposal, Repair, refusal};
use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprBoolOp, ExprCall, ExprTuple, Stmt};

use super::fails::is_text;
use super::module::range;
use super::place::Place;
use crate::ast::{last_name, string};

const UNKNOWN: &str = refusal::INTENT_UNKNOWN;

pub fn intended(place: &Place, finding: &Finding) -> Proposal {
    let whole = finding.at.span.range();
    let call = place.call_at(finding.at.span);
    let asserts_truth = |call: &&ExprCall| {
        matches!(
            last_name(&call.func),
            Some("assertTrue" | "assert_" | "failUnless" | "assert_true" | "ok_")
        )
    };
    let (condition, message) = match (call.filter(asserts_truth), place.statement()) {
        (Some(call), _) => {
            let keyword = call.arguments.keywords.first().map(|keyword| &keyword.value);
            (call.arguments.args.first().ok_or(UNKNOWN)?, call.arguments.args.get(1).or(keyword))
        }
        (None, Stmt::Assert(it)) if range(it) == whole => (&*it.test, it.msg.as_deref()),
        (None, Stmt::Expr(it)) if range(&*it.value) == whole => {
            return bare(place, &it.value, whole);
        }
        _ => return Err(UNKNOWN.into()),
    };
    match condition {
        Expr::Tuple(tuple) if message.is_none() => unpack(place, tuple),
        Expr::BoolOp(chain) if chain.op == BoolOp::Or => {
            alternatives(place, chain, message.is_some())
        }
        Expr::Generator(it) => {
            let (open, close) = if it.parenthesized { ("all", "") } else { ("all(", ")") };
            let own = range(condition);
            // `assert(x for x in y)` needs a space, or it would become `assertall(...)`.
            let space = if place.module.text.0[..own.start].ends_with("assert") { " " } else { "" };
            let edits =
                [Edit::insert(own.start, format!("{space}{open}")), Edit::insert(own.end, close)];
            Ok(Repair::new("assert `all` of the generator's items", edits))
        }
        Expr::Call(_) | Expr::Attribute(_) if message.is_some_and(|it| !is_text(it)) => {
            Err("its message may run code or be a condition, and the edit would drop it".into())
        }
        Expr::Call(_) | Expr::Attribute(_) => bare(place, condition, whole),
        _ => match call.and_then(|call| call.func.as_attribute_expr()) {
            Some(method)
                if &method.attr == "assertTrue" && message.is_some_and(|it| !is_text(it)) =>
            {
                // A text that is asserted beside `str(error)` is a part of that error's message.
                let is_a_part = condition.is_string_literal_expr()
                    && message.and_then(last_name) == Some("str");
                let name = if is_a_part { "assertIn" } else { "assertEqual" };
                Ok(Repair::new(
                    format!("compare the two with `{name}`"),
                    [Edit::replace(range(&method.attr), name)],
                ))
            }
            _ => Err(UNKNOWN.into()),
        },
    }
}

/// Replaces the `whole` assertion with the mock check or context manager that `expr` names.
fn bare(place: &Place, expr: &Expr, whole: Range<usize>) -> Proposal {
    let (name, own) = (last_name(expr).ok_or(UNKNOWN)?, range(expr));
    let method = expr.as_call_expr().map_or(expr, |call| &call.func).as_attribute_expr();
    let mut edits = vec![Edit::delete(whole.start..own.start), Edit::delete(own.end..whole.end)];
    edits.retain(|edit| !edit.range.is_empty());
    let is_a_mocks =
        ["called", "awaited", "has_calls", "any_call"].iter().any(|it| name.contains(it));
    match (method.filter(|_| is_a_mocks), expr) {
        (Some(method), _) => {
            let name = format!("assert_{}", name.trim_start_matches("assert_"));
            let needs_arguments = ["_with", "_calls", "_call"].iter().any(|it| name.ends_with(it));
            if !expr.is_call_expr() && needs_arguments {
                return Err(format!("`{name}` needs the arguments that were expected"));
            }
            let call = if expr.is_call_expr() { "" } else { "()" };
            edits.push(Edit::replace(range(&method.attr), format!("{name}{call}")));
            Ok(Repair::new(format!("call the mock's `{name}`"), edits))
        }
        (None, Expr::Call(call)) if name == "assert_that" => match &call.arguments.args[..] {
            [Expr::Compare(_) | Expr::BoolOp(_) | Expr::UnaryOp(_), ..] => {
                Ok(Repair::new("finish it with `is_true`", [Edit::insert(own.end, ".is_true()")]))
            }
            _ => Err(UNKNOWN.into()),
        },
        (None, Expr::Call(call)) if name == "approx" => match &call.arguments.args[..] {
            [value, expected]
                if whole == own
                    && call.arguments.keywords.is_empty()
                    && !value.is_starred_expr() =>
            {
                let [value, approx, expected] =
                    [value, &*call.func, expected].map(|it| place.module.code(it));
                Ok(Repair::new(
                    "compare the value with it",
                    [Edit::replace(own, format!("assert {value} == {approx}({expected})"))],
                ))
            }
            _ => Err(UNKNOWN.into()),
        },
        (None, Expr::Call(_)) if whole == range(place.statement()) => enter(place, own),
        _ => Err(UNKNOWN.into()),
    }
}

/// Puts the statements that follow a context manager under it, up to the next check.
fn enter(place: &Place, manager: Range<usize>) -> Proposal {
    let (module, statement) = (place.module, place.statement());
    let is_a_check = |it: &Stmt| {
        place.has_step(it, |step| matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail))
    };
    let following = &place.block()[place.index() + 1..];
    let guarded = &following[..following.iter().position(is_a_check).unwrap_or(following.len())];
    let (Some(first), Some(last)) = (guarded.first(), guarded.last()) else {
        return Err("no statement follows that it could be about".into());
    };
    module.indent(statement)?;
    following.get(guarded.len()).map(|next| module.indent(next)).transpose()?;
    let whole = range(statement);
    let mut edits = vec![
        Edit::replace(whole.start..manager.start, "with "),
        Edit::replace(manager.end..whole.end, ":"),
    ];
    edits.extend(module.deepen(first, range(last).end, whole.end)?);
    Ok(Repair::new("make it a `with` block around what follows", edits))
}

/// Repairs `assert (x, "why")`, which asserts a tuple.
fn unpack(place: &Place, tuple: &ExprTuple) -> Proposal {
    let (module, own) = (place.module, range(tuple));
    let is_a_condition =
        |it: &Expr| matches!(it, Expr::Compare(_) | Expr::BoolOp(_) | Expr::UnaryOp(_));
    let is_a_message = |it: &Expr| {
        let name = it.as_name_expr().map(|it| it.id.to_ascii_lowercase());
        is_text(it) || name.is_some_and(|it| it.ends_with("msg") || it.ends_with("message"))
    };
    let binds_tightly = |it: &Expr| is_a_condition(it) && !it.is_bool_op_expr();
    let (joint, summary) = match &tuple.elts[..] {
        [_] => ("", "assert the condition, and not a tuple"),
        [_, second] if is_a_message(second) => (", ", "assert the condition, and not a tuple"),
        all if all.iter().all(binds_tightly) => (" and ", "assert each condition of the tuple"),
        _ => return Err("the tuple's second item may be a message or another condition".into()),
    };
    let part = |expr: &Expr| {
        let written = module.with_parentheses(expr, tuple.into());
        let is_whole = written != range(expr) || matches!(expr, Expr::Call(_));
        let code = &module.text.0[written.clone()];
        let needs_more = expr.is_named_expr() || !module.text.on_one_line(written);
        if needs_more && !is_whole { format!("({code})") } else { code.to_owned() }
    };
    let space = if module.text.0[..own.start].ends_with("assert") { " " } else { "" };
    let parts: Vec<_> = tuple.elts.iter().map(part).collect();
    Ok(Repair::new(summary, [Edit::replace(own, format!("{space}{}", parts.join(joint)))]))
}

/// Repairs `assert x == 1 or 2` and `assert x or "why"`.
fn alternatives(place: &Place, chain: &ExprBoolOp, has_message: bool) -> Proposal {
    let module = place.module;
    let [first, rest @ .., last] = &chain.values[..] else { return Err(UNKNOWN.into()) };
    let is_a_value =
        |it: &Expr| it.is_literal_expr() && !string(it).is_some_and(|it| it.contains(' '));
    if let Expr::Compare(compare) = first
        && let ([CmpOp::Eq], [expected]) = (&*compare.ops, &*compare.comparators)
        && expected.is_literal_expr()
        && string(expected).is_some() == string(last).is_some()
        && rest.iter().chain([last]).all(is_a_value)
    {
        let values: Vec<_> =
            [expected].into_iter().chain(rest).chain([last]).map(|it| module.code(it)).collect();
        let left = &module.text.0[module.with_parentheses(&compare.left, compare.into())];
        let edit = Edit::replace(range(chain), format!("{left} in ({})", values.join(", ")));
        return Ok(Repair::new("assert that it is one of the values", [edit]));
    }
    let is_bare = match place.statement() {
        Stmt::Assert(it) => module.with_parentheses(&it.test, it.into()) == range(chain),
        _ => true,
    };
    if has_message || !is_text(last) || !is_bare {
        return Err(UNKNOWN.into());
    }
    let [before, last] =
        [rest.last().unwrap_or(first), last].map(|it| module.with_parentheses(it, chain.into()));
    Ok(Repair::new(
        "make the text the assertion's message",
        [Edit::replace(before.end..last.start, ", ")],
    ))
}
