//! The recipe that lets a swallowed failure reach the test runner.

use greenrot_core::model::names::words;
use greenrot_core::model::{Catches, Sign, Span};
use greenrot_core::verdict::Reason;

use super::case::{Ancestry, Case};
use super::raising::stranded;
use crate::refusal;
use crate::repair::{Proposal, Repair};
use crate::structure::{Signal, TryForm};

pub fn let_through(case: Case) -> Proposal {
    let Case { finding, file, terms, .. } = case;
    let signal = Signal::FailureOf(finding.at.span);
    let own = case.ancestry(signal)?;
    let is_caught =
        finding.reason == Reason::Caught || matches!(finding.sign, Some((Sign::Handled, _)));
    let helper = own.functions().next();
    let mentions = helper.map_or(Vec::new(), |(_, helper)| mentions_in_tests(case, &helper.name));
    let callers = mentions.into_iter().filter_map(|at| case.ancestry_of(at, signal));
    let mut proposals = callers.filter_map(|caller| past_handler(case, &caller));
    // On another thread, getting past a handler is not enough: the failure ends with the thread.
    if is_caught && let Some(proposal) = past_handler(case, &own).or_else(|| proposals.next()) {
        return proposal;
    }
    if own.functions().count() < 2 {
        return Err(match is_caught {
            true => format!("its failure is caught outside this {}", terms.function),
            false => {
                "it is not written inside the test, which has no way to get at its failure".into()
            }
        });
    }
    // Code outside the test swallows the failure, so the test has to raise it again.
    let (first, last) = case.ends_of_test(&own)?;
    file.raise_at_end(finding, first, last)
}

/// The places where the finding's tests name a function, other than its definition.
fn mentions_in_tests(case: Case, name: &str) -> Vec<Span> {
    let file = case.context.file;
    let is_a_use = |at: &Span| {
        !file.functions.iter().any(|function| function.name_span.contains(*at))
            && !file.comments.iter().any(|comment| comment.contains(*at))
            && !case.file.is_in_a_literal(*at)
    };
    let mentions = case.context.tests_of(case.finding).flat_map(|test| {
        let words = words(&file.text[test.span.range()]).filter(|(_, word)| *word == name);
        words.map(|(at, _)| test.span.range().start + at).map(|at| Span::new(at, at + name.len()))
    });
    mentions.filter(is_a_use).collect()
}

/// Gets the failure past its handler. Returns `None` if no handler in this function catches it.
fn past_handler(case: Case, ancestry: &Ancestry) -> Option<Proposal> {
    let Case { finding, file, context, .. } = case;
    let (catcher, handler) = ancestry.around().find_map(|it| Some((it, it.catching()?)))?;
    let (attempt, statement) = (catcher.as_try()?, ancestry.first().span);
    let is_a_fail =
        context.index.has_step(statement, |it| it.span == finding.at.span && it.always_fails());
    let by_name = handler.catches == Catches::FailureByName;
    Some(match attempt.form {
        TryForm::Expectation if is_a_fail => {
            Err("the block that expects an exception has no need of a `fail`; delete it".into())
        }
        TryForm::Expectation => out_of_expectation(case, ancestry, catcher.span),
        _ if is_a_fail
            && attempt.last == Some(statement)
            && (attempt.can_fail_safely || by_name) =>
        {
            file.move_fail_out(statement)
        }
        _ if by_name => Err(refusal::HANDLER_WANTS_FAILURE.into()),
        _ => file.let_past(finding, statement, handler.span),
    })
}

fn out_of_expectation(case: Case, ancestry: &Ancestry, catcher: Span) -> Proposal {
    let statement = ancestry.first().span;
    let runs = stranded(case, ancestry, catcher, Some(statement))?;
    let summary = "move the assertion out of the block that swallows its failure";
    // The swallowed failure may have been the only exception that met the expectation.
    let also_wakes = Some(catcher.range().start..statement.range().start);
    Ok(Repair { also_wakes, ..case.file.move_after(&runs, catcher, summary)? })
}
