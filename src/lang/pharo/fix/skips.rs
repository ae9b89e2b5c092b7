//! Edits that keep a test's meaning: `self fail` and `self skip`.

use super::super::control::Control;
use super::super::sunit;
use super::super::syntax::{Expr, ExprKind, Send};
use super::place::Place;
use super::quoted;
use crate::mend::{Edit, Mend, Repair, obstacle, remedy};
use crate::model::Span;

pub fn use_fail(place: &Place) -> Mend {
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

pub fn skip_instead_of_return(place: &Place) -> Mend {
    let ExprKind::Return(value) = &place.expr().kind else {
        return Err("it is no `^`".to_owned());
    };
    let is_an_operand = |it: &Place| {
        it.expr().block().is_none()
            && it.parent().is_some_and(|outer| {
                outer.expr().send().is_some_and(|send| sunit::is_assertion(&send.selector))
            })
    };
    if place.outwards().any(|it| is_an_operand(&it)) {
        return Err(
            "the `^` is in the assertion's own argument, and is most likely a slip".to_owned()
        );
    }
    let Some(reason) = reason_to_leave(place) else { return remove_stray(place, value) };
    ensure_skippable(place)?;
    let skip = format!("self skip: {}", quoted(reason));
    let edits = if value.children().next().is_none() {
        vec![Edit::replace(value.span.range(), skip)]
    } else {
        // The value may do something, such as clean up.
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

/// `true ifTrue: [ ^ self ]` says nothing of where the test cannot run.
fn remove_stray(place: &Place, value: &Expr) -> Mend {
    let (text, statement) = (place.text(), place.outermost());
    let is_alone = match &place.blocks().collect::<Vec<_>>()[..] {
        [] => statement.span == place.expr().span,
        [(block, Some(owner))] => {
            block.body.statements.len() == 1
                && owner.expr().span == statement.span
                && statement.send().is_some_and(|it| it.selector == "ifTrue:")
        }
        _ => false,
    };
    if value.children().next().is_some() {
        return Err(obstacle::RETURN_HAS_VALUE.to_owned());
    } else if !is_alone {
        return Err("the `^` is under no condition that could be the reason for a skip".to_owned());
    }
    let after = &text.0[statement.span.end as usize..];
    let after = after.trim_start().strip_prefix('.').map_or(after, str::trim_start);
    let comments = place.comments_in(statement.span).map(|it| format!("{} ", place.source(it)));
    let whole = statement.span.start as usize..text.0.len() - after.len();
    let edit = Edit::replace(whole, comments.collect::<String>());
    Ok(Repair { wakes: true, ..Repair::new(remedy::DROP_RETURN, [edit]) })
}

/// The condition stays where it is, so it is still evaluated once.
pub fn skip_in_the_other_branch(place: &Place) -> Mend {
    let send = place.expr().send().ok_or("it is no message")?;
    let (taken, other) = match send.selector.as_str() {
        "ifTrue:" => ("ifTrue:", "ifFalse:"),
        "ifFalse:" => ("ifFalse:", "ifTrue:"),
        "ifNil:" => ("ifNil:", "ifNotNil:"),
        "ifNotNil:" => ("ifNotNil:", "ifNil:"),
        "ifEmpty:" => ("ifEmpty:", "ifNotEmpty:"),
        "ifNotEmpty:" => ("ifNotEmpty:", "ifEmpty:"),
        "at:ifPresent:" => ("ifPresent:", "ifAbsent:"),
        selector => return Err(format!("`{selector}` has no form with another branch")),
    };
    ensure_skippable(place)?;
    let reason = quoted(remedy::needs(&condition(place, send, taken)));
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
    if place.subject.overview.is_called(place.subject.file, place.index) {
        Err("another method calls this test, and would be skipped with it".to_owned())
    } else if place.is_in_a_callback() {
        Err("the block is run by other code, which a skip would have to pass through".to_owned())
    } else if place.handled_classes().iter().any(|classes| sunit::may_catch_a_skip(classes)) {
        Err(obstacle::SKIP_IS_CAUGHT.to_owned())
    } else {
        Ok(())
    }
}

/// What held when the return was taken.
fn reason_to_leave(place: &Place) -> Option<String> {
    place.blocks().find_map(|(block, owner)| {
        let send = owner?.expr().send()?;
        let control = Control::of(send);
        let mut handlers = control.handlers.iter();
        if let Some(handler) = handlers.find(|it| it.block.is_some_and(|it| it.span == block.span))
        {
            let classes = handler.classes.map_or("an error".to_owned(), |it| place.words(it.span));
            return Some(format!("{classes} was raised"));
        }
        control.arms.iter().find(|arm| arm.block.span == block.span)?;
        let (keyword, _) = send.parts().find(|(_, argument)| argument.span.contains(block.span))?;
        Some(condition(place, send, keyword)).filter(|it| it != "true")
    })
}

/// When the block after this keyword runs, in Smalltalk where that is plain.
fn condition(place: &Place, send: &Send, keyword: &str) -> String {
    let receiver = place.words(send.receiver.span);
    let is_binary = send.receiver.send().is_some_and(|it| !it.arguments.is_empty());
    let is_bare = is_binary && !is_parenthesised(place, send);
    let operand = if is_bare { format!("({receiver})") } else { receiver.clone() };
    match (keyword, send.parts().next()) {
        ("ifTrue:" | "and:", _) => receiver,
        ("ifFalse:" | "or:", _) => format!("{operand} not"),
        ("ifNil:" | "ifNotNil:" | "ifEmpty:" | "ifNotEmpty:", _) => {
            format!("{operand} is{}", keyword["if".len()..].trim_end_matches(':'))
        }
        ("ifPresent:", Some(("at:", key))) => {
            format!("{receiver} includesKey: {}", place.words(key.span))
        }
        ("ifAbsent:", Some(("at:", key))) => {
            format!("({receiver} includesKey: {}) not", place.words(key.span))
        }
        _ => format!("{receiver} took the branch {keyword}"),
    }
}

fn is_parenthesised(place: &Place, send: &Send) -> bool {
    let inner = send.receiver.children().next().map(|first| first.span.start);
    place.source(send.receiver.span).starts_with('(') && inner != Some(send.receiver.span.start)
}
