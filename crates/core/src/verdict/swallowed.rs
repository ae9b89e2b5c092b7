//! Assertions that failed in a test that passed.

use super::evidence::{Evidence, Progress};
use super::finding::{Level, Reason};
use super::grouping::Violation;
use super::on_purpose;
use crate::model::{Block, Catches, Exit, FunctionId, Handler, Step, StepKind};
use crate::trace::Failure;

pub fn violations(evidence: &Evidence) -> impl Iterator<Item = Violation> {
    evidence.test.failures.iter().filter_map(|failure| violation(evidence, failure))
}

fn violation(evidence: &Evidence, failure: &Failure) -> Option<Violation> {
    let function = evidence.run.owner(failure.at).filter(|id| evidence.has_entered(*id))?;
    let body = &evidence.function(function).body;
    let (step, caught) = find(evidence.within(function), body, failure, Caught::Elsewhere)?;
    let level = match caught {
        Caught::Here(_) if step.always_fails() => Level::Error,
        Caught::Here(Catches::Everything) => Level::Error,
        Caught::Here(_) => return None,
        _ if on_purpose::is_expected(evidence, function) => return None,
        _ if on_purpose::message_is_checked(evidence, (function, step), failure) => return None,
        // The handler may check a second valid outcome, or may be a check that any error passes.
        Caught::AndChecked if !step.always_fails() => Level::Warning,
        _ if on_purpose::may_be_checked(evidence, function, failure) => Level::Warning,
        _ if on_purpose::may_be_a_sample(evidence, function, step) => Level::Warning,
        _ => Level::Error,
    };
    let reason = if failure.other_thread { Reason::OtherThread } else { Reason::Caught };
    let violation = Violation::at_site(reason, evidence.site(function, step));
    Some(Violation { level, detail: Some(failure.message.clone()), ..violation })
}

/// Whether the test wanted a failure that came out of this function.
pub fn failed_as_meant(evidence: &Evidence, function: FunctionId) -> bool {
    let run = evidence.run;
    let is_meant = |failure: &Failure| {
        run.owner(failure.at).is_some_and(|owner| {
            on_purpose::is_expected(evidence, owner)
                && run.reach_of(vec![function]).contains(&owner)
        })
    };
    evidence.test.failures.iter().any(is_meant)
}

/// What became of a failure in the function that holds its step.
#[derive(Clone, Copy)]
enum Caught {
    /// A handler caught the failure, and let the test go on.
    Here(Catches),
    /// A handler caught the failure, and ran an assertion.
    AndChecked,
    Elsewhere,
}

/// Finds the step that failed, and how the nearest enclosing `try` caught the failure, if one did.
fn find<'a>(
    progress: Progress,
    block: &'a Block,
    failure: &Failure,
    caught: Caught,
) -> Option<(&'a Step, Caught)> {
    block.steps.iter().rev().find_map(|step| {
        let can_fail = matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail);
        if can_fail && step.point == Some(failure.at.1) {
            return Some((step, caught));
        }
        if matches!(&step.kind, StepKind::Try { body, handlers, .. } if is_a_sample(body, handlers, failure)) {
            return None;
        }
        let caught_here = match &step.kind {
            StepKind::Try { handlers, .. } => handlers.iter().find_map(|it| taken_by(progress, it)),
            _ => None,
        };
        step.blocks().into_iter().enumerate().find_map(|(position, block)| {
            let caught = match (caught_here.filter(|_| position == 0), caught) {
                // The handler's own assertion may have failed, and been caught by the outer `try`.
                (Some(Caught::AndChecked), Caught::Here(_)) | (None, _) => caught,
                (Some(here), _) => here,
            };
            find(progress, block, failure, caught)
        })
    })
}

/// Whether the failure only exists to give the handler an exception. That is so if the `try` starts
/// with a step that always fails. An `assert False` may be inside a choice, but a `fail` may not.
fn is_a_sample(body: &Block, handlers: &[Handler], failure: &Failure) -> bool {
    let is_it = |step: &Step| step.always_fails() && step.point == Some(failure.at.1);
    let is_constant = |step: &Step| is_it(step) && step.kind != StepKind::Fail;
    let is_other = |step: &Step| !is_it(step) && !matches!(step.kind, StepKind::Choice { .. });
    let names_it = handlers.iter().any(|handler| handler.catches == Catches::FailureByName);
    let first = body.steps.first();
    first.is_some_and(|step| {
        is_it(step) || (step.any(&is_constant) && !step.any(&is_other) && names_it)
    })
}

/// How the handler caught the failure, or `None` if it did not catch it or raised again.
fn taken_by(progress: Progress, Handler { catches, block, .. }: &Handler) -> Option<Caught> {
    let raises = |step: &Step| {
        step.kind == StepKind::Exit(Exit::Raise) && progress.saw(step.point) != Some(false)
    };
    let takes_it = matches!(catches, Catches::FailureByName | Catches::Everything)
        && progress.entered(block)
        && !block.any(&raises);
    takes_it
        .then(|| if progress.checked(block) { Caught::AndChecked } else { Caught::Here(*catches) })
}
