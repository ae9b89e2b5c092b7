//! The recipe that moves assertions out from behind a line that raises.

use greenrot_core::model::Span;
use itertools::Itertools;

use super::case::{Ancestry, Case};
use crate::refusal;
use crate::repair::Proposal;
use crate::structure::{Ending, Signal, Try, TryForm};

pub fn after_exception(case: Case) -> Proposal {
    let ancestry = case.ancestry(Signal::Failure)?;
    let (raising, [raises, raising_line, _]) = (ancestry.first().span, case.terms.raises);
    let Some(catcher) = catcher(case, &ancestry) else {
        let elsewhere =
            || Err(format!("the exception is caught outside this {}", case.terms.function));
        return case.file.expect_exception(raising, case.finding).unwrap_or_else(elsewhere);
    };
    let runs = stranded(case, &ancestry, catcher, None)?;
    let moved = runs.concat();
    if !moved.iter().any(|statement| case.holds_a_site(*statement)) {
        return Err(format!("the assertion is part of the statement that {raises}"));
    } else if let Some(name) = case.file.unbound(raising, &moved) {
        return Err(refusal::never_bound(&name, raising_line));
    }
    let summary = format!("move the assertions out from behind the line that {raises}");
    case.file.move_after(&runs, catcher, &summary)
}

/// Finds the statement that catches the exception.
fn catcher(case: Case, ancestry: &Ancestry) -> Option<Span> {
    let (definition, function) = ancestry.functions().next()?;
    let around = |fits: fn(&Try) -> bool| {
        let mut guards = ancestry
            .around()
            .filter(|it| it.as_try().is_some_and(|it| it.guards_place && fits(it)));
        guards.find(|node| case.holds_a_site(node.span)).map(|node| node.span)
    };
    // Any context manager can suppress an exception, so in a plain test assume that one did.
    let is_bare_test = !function.is_wrapped && case.context.is_test_of(case.finding, definition);
    around(|attempt| !attempt.handlers.is_empty())
        .or_else(|| around(|attempt| attempt.form != TryForm::Statement).filter(|_| is_bare_test))
        .or(function.catcher)
}

/// The statements that an exception skips on its way to `catcher`, grouped into adjacent runs. If
/// `first` is given, it moves too, and starts the first run.
pub fn stranded(
    case: Case,
    ancestry: &Ancestry,
    catcher: Span,
    mut first: Option<Span>,
) -> Result<Vec<Vec<Span>>, String> {
    let mut runs: Vec<Vec<Span>> = Vec::new();
    for (inner, outer) in ancestry.0.iter().tuple_windows() {
        let run = first.take().into_iter().chain(case.file.following(inner.span)).collect_vec();
        runs.extend((!run.is_empty()).then_some(run));
        match outer.as_try() {
            Some(attempt) if outer.span == catcher => {
                return ensure_goes_on(attempt).map(|()| runs);
            }
            Some(attempt) if attempt.form != TryForm::Statement => {}
            _ if outer.as_function().is_some() => break,
            // What moves out may depend on whatever is stranded in a loop or a branch.
            _ if !runs.is_empty() => {
                let [raises, ..] = case.terms.raises;
                return Err(format!(
                    "the assertion shares a loop or a branch with the line that {raises}"
                ));
            }
            _ => {}
        }
    }
    Ok(runs)
}

fn ensure_goes_on(attempt: &Try) -> Result<(), String> {
    if attempt.has_finally {
        Err("after the `try`, its `finally` would have cleaned up before the assertion".into())
    } else if attempt.handlers.iter().any(|handler| handler.ending == Ending::Leaves) {
        Err("the handler leaves, so nothing after the `try` would run".into())
    } else {
        Ok(())
    }
}
