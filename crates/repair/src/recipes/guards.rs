//! Recipes that make a test fail unless its loop, handler or callback runs.

use itertools::Itertools;

use super::case::{Ancestry, Case};
use crate::messages;
use crate::repair::Proposal;
use crate::structure::{Ending, Loop, Node, NodeKind, Signal};
use crate::syntax::{Flag, Flagged};

pub fn empty_loop(case: Case) -> Proposal {
    let (at, ancestry) = (case.finding.at.span, case.ancestry(Signal::Failure)?);
    let message = match &ancestry.first().kind {
        NodeKind::Loop(Loop { is_asserted_empty: true, .. }) => {
            return Err("the test asserts that there are no items, so delete the loop".into());
        }
        NodeKind::Loop(Loop { variable, items: Some(items), .. }) => {
            messages::no_items(variable.as_deref(), items)
        }
        NodeKind::Loop(_) => messages::NEVER_LOOPED.to_owned(),
        // A loop inside an expression has no place for a flag.
        _ => return case.file.assert_has_items(at),
    };
    let whole = outer_loop_or_catcher(&ancestry).unwrap_or(ancestry.first()).span;
    let flag = Flag {
        set_in: Flagged::Loop(at),
        clear_before: whole,
        check_after: whole,
        message: &message,
        summary: messages::GUARD_LOOP,
    };
    prefer_a_check_above(case, &ancestry, case.file.flag(&flag))
}

pub fn callback(case: Case) -> Proposal {
    let mut ancestry = case.ancestry(Signal::Failure)?;
    let position = ancestry.0.iter().position(|node| node.as_function().is_some());
    ancestry.0.drain(..position.ok_or("it is written in no function")?);
    let flag = || {
        let (clear_before, check_after) = case.ends_of_test(&ancestry)?;
        if ancestry.0.iter().any(|node| matches!(node.kind, NodeKind::Choice { .. })) {
            return Err("it is written under a condition, so the test may pass without it".into());
        }
        let message = ancestry.first().as_function().map_or("", |it| &it.never_ran);
        let (set_in, summary) =
            (Flagged::Callback(case.finding.at.span), case.terms.guard_callback);
        case.file.flag(&Flag { set_in, clear_before, check_after, message, summary })
    };
    prefer_a_check_above(case, &ancestry, flag())
}

pub fn no_exception(case: Case) -> Proposal {
    let ancestry = case.ancestry(Signal::Failure)?;
    let attempt = ancestry.first().as_try().ok_or("it is no `try` statement")?;
    if attempt.leaves {
        return Err("the `try` ends by leaving, so a `fail` after it would never be reached".into());
    }
    // A handler that fails the test is not for the exception that the test expects.
    let mut expected =
        attempt.handlers.iter().filter(|it| it.ending != Ending::Fails).collect_vec();
    if expected.is_empty() {
        expected.extend(&attempt.handlers);
    }
    let [.., raised] = case.terms.raises;
    let message = &match expected.iter().any(|handler| handler.types.is_empty()) {
        true => format!("no exception was {raised}"),
        false => {
            format!("{} was not {raised}", expected.iter().flat_map(|it| &it.types).join(" or "))
        }
    };
    if attempt.can_fail_safely {
        return case.file.fail_after_body(case.finding.at.span, message);
    }
    let set_in = Flagged::Handlers(expected.iter().map(|handler| handler.span).collect());
    let (whole, summary) = (ancestry.first().span, messages::GUARD_HANDLER);
    case.file.flag(&Flag { set_in, clear_before: whole, check_after: whole, message, summary })
}

/// Prefers asserting that there are items, which reads better, and keeps the flag as a fallback.
fn prefer_a_check_above(case: Case, ancestry: &Ancestry, flag: Proposal) -> Proposal {
    let stands_alone = outer_loop_or_catcher(ancestry).is_none();
    match stands_alone.then(|| case.file.assert_has_items(case.finding.at.span)) {
        Some(Ok(check)) => Ok(check.or_else(flag.ok())),
        _ => flag,
    }
}

/// The outermost loop or catching `try` around the place. A guard goes outside it, because an inner
/// loop only has to run once, and no handler may swallow the guard's failure.
fn outer_loop_or_catcher(ancestry: &Ancestry) -> Option<&Node> {
    ancestry.around().filter(|node| node.is_loop() || node.catching().is_some()).last()
}
