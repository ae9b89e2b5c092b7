//! Edits that keep a test's meaning: `self fail` and `self skip`.

use greenrot_core::model::Span;
use greenrot_repair::{Edit, Proposal, Repair, refusal};

use super::place::Place;
use crate::ast::{Expr, ExprKind, quoted};
use crate::sunit;

pub fn use_fail(place: &Place) -> Proposal {
    let send = place.expr().send().ok_or("it is no message")?;
    let argument = |name: &str| send.parts().find(|(keyword, _)| *keyword == name).map(|it| it.1);
    if argument("resumable:").is_some_and(|it| it.variable() != Some("false")) {
        return Err("its failure can be resumed, and that of `fail` cannot".to_owned());
    }
    let description = argument("description:");
    let selector = if description.is_some() { "fail:" } else { "fail" };
    ensure_available(place, selector)?;
    let (start, end) = (send.keywords[0].start, send.arguments[send.arguments.len() - 1].span.end);
    let replace = |span: Span, code: &str| {
        let comments = place.comments_in(span).map(|it| format!(" {}", place.source(it)));
        Edit::replace(span.range(), format!("{code}{}", comments.collect::<String>()))
    };
    let edits = match description.map(|it| it.span) {
        None => vec![replace(Span { start, end }, selector)],
        Some(kept) => vec![
            replace(Span { start, end: kept.start }, selector),
            Edit::insert(kept.start as usize, " "),
            replace(Span { start: kept.end, end }, ""),
        ],
    };
    Ok(Repair::new(format!("use `self {selector}`"), edits))
}

pub fn skip(place: &Place, reason: &str) -> Proposal {
    let ExprKind::Return(value) = &place.expr().kind else {
        return Err("it is no `^`".to_owned());
    };
    let is_an_operand = |it: Place| {
        let outer = it.parent().and_then(|outer| outer.expr().send());
        it.expr().block().is_none() && outer.is_some_and(|send| sunit::is_assertion(&send.selector))
    };
    if place.outwards().any(is_an_operand) {
        return Err("the `^` is in the assertion's own argument, and is most likely a slip".into());
    }
    ensure_skippable(place)?;
    let skip = format!("self skip: {}", quoted(reason));
    let edits = if value.children().next().is_none() {
        vec![Edit::replace(value.span.range(), skip)]
    } else {
        // Keep the returned expression, which may have side effects such as cleaning up.
        let start = place.expr().span.start as usize;
        let caret = &place.text().0[start..];
        let caret = start..start + caret.len() - caret[1..].trim_start().len();
        let separator = place.separator(start);
        vec![
            Edit::delete(caret),
            Edit::insert(value.span.end as usize, format!(".{separator}^ {skip}")),
        ]
    };
    Ok(Repair::new("skip the test with `self skip:`", edits))
}

/// Deletes a `^`, or a statement such as `true ifTrue: [ ^ self ]`.
pub fn delete(place: &Place) -> Result<Edit, String> {
    let (text, statement) = (place.text(), place.outermost());
    let computes = |it: &Expr| matches!(&it.kind, ExprKind::Return(value) if value.children().next().is_some());
    if statement.any(&computes) {
        return Err(refusal::RETURN_HAS_VALUE.to_owned());
    } else if statement.span != place.expr().span {
        return Err("the `^` is under no condition that could be the reason for a skip".to_owned());
    }
    let after = &text.0[statement.span.end as usize..];
    let after = after.trim_start().strip_prefix('.').map_or(after, str::trim_start);
    let comments = place.comments_in(statement.span).map(|it| format!("{} ", place.source(it)));
    let whole = statement.span.start as usize..text.0.len() - after.len();
    Ok(Edit::replace(whole, comments.collect::<String>()))
}

/// Adds the opposite branch with a skip, so that the condition is still evaluated only once.
pub fn skip_otherwise(place: &Place, reason: &str) -> Proposal {
    let send = place.expr().send().ok_or("it is no message")?;
    let other = match send.selector.as_str() {
        "ifTrue:" => "ifFalse:",
        "ifFalse:" => "ifTrue:",
        "ifNil:" => "ifNotNil:",
        "ifNotNil:" => "ifNil:",
        "ifEmpty:" => "ifNotEmpty:",
        "ifNotEmpty:" => "ifEmpty:",
        "at:ifPresent:" => "ifAbsent:",
        selector => return Err(format!("`{selector}` has no form with another branch")),
    };
    ensure_skippable(place)?;
    let reason = quoted(reason);
    let separator = place.separator(send.keywords[send.keywords.len() - 1].start as usize);
    let end = send.arguments[send.arguments.len() - 1].span.end as usize;
    let edit = Edit::insert(end, format!("{separator}{other} [ self skip: {reason} ]"));
    Ok(Repair::new("skip the test with `self skip:` where its condition does not hold", [edit]))
}

pub fn ensure_available(place: &Place, selector: &str) -> Result<(), String> {
    if place.method.class_side {
        Err(format!("SUnit has no `{selector}` on the class side"))
    } else if place.is_redefined(selector) {
        Err(format!("the project has a `{selector}` of its own"))
    } else {
        Ok(())
    }
}

fn ensure_skippable(place: &Place) -> Result<(), String> {
    ensure_available(place, "skip:")?;
    if place.context.overview.is_called(place.context.file, place.index) {
        Err("another method calls this test, and would be skipped with it".to_owned())
    } else if place.is_in_a_callback() {
        Err("the block is run by other code, which a skip would have to pass through".to_owned())
    } else {
        Ok(())
    }
}
