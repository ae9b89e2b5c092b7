//! Assertions that failed in a test that passed.

use super::Reason;
use super::evidence::{Evidence, Progress};
use super::grouping::Charge;
use crate::model::{Block, Catches, Exit, Handler, Step, StepKind};
use crate::trace::Failure;

pub fn charges(evidence: &Evidence) -> impl Iterator<Item = Charge> {
    evidence.test.failures.iter().filter_map(|failure| charge(evidence, failure))
}

fn charge(evidence: &Evidence, failure: &Failure) -> Option<Charge> {
    let function = evidence.survey.owner(failure.at).filter(|id| evidence.has_entered(*id))?;
    let body = &evidence.function(function).body;
    let (step, caught) = find(evidence.within(function), body, failure, None)?;
    let expected = match caught {
        Some(_) if step.always_fails() => false,
        Some(Catches::Everything) => false,
        Some(_) => true,
        None => evidence.entered.iter().any(|id| evidence.function(*id).expects_failure),
    };
    let reason = if failure.other_thread { Reason::OtherThread } else { Reason::Caught };
    let charge = Charge::at_site(reason, evidence.site(function, step));
    (!expected).then(|| Charge { detail: Some(failure.message.clone()), ..charge })
}

/// The step that failed, and how the nearest `try` around it took its failure, if one did.
fn find<'a>(
    progress: Progress,
    block: &'a Block,
    failure: &Failure,
    caught: Option<Catches>,
) -> Option<(&'a Step, Option<Catches>)> {
    block.steps.iter().rev().find_map(|step| {
        let can_fail = matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail);
        if can_fail && step.point == Some(failure.at.1) {
            return Some((step, caught));
        }
        if matches!(&step.kind, StepKind::Try { body, handlers, .. } if is_a_sample(body, handlers, failure)) {
            return None;
        }
        let caught_here = match &step.kind {
            StepKind::Try { handlers, .. } => handlers.iter().find(|handler| {
                matches!(handler.catches, Catches::FailureByName | Catches::Everything)
                    && progress.entered(&handler.block)
                    && !passes_it_on(progress, &handler.block)
            }),
            _ => None,
        };
        step.blocks().into_iter().enumerate().find_map(|(position, block)| {
            let guard = caught_here.filter(|_| position == 0).map(|handler| handler.catches);
            find(progress, block, failure, guard.or(caught))
        })
    })
}

/// With nothing before it in its `try` that could have raised, a step that always fails is there
/// to make an exception. An `assert False` may also sit in a choice; a `fail` there is a check.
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

/// A handler that raises again, or checks what it caught, leaves the outcome to others.
fn passes_it_on(progress: Progress, handler: &Block) -> bool {
    progress.checked(handler)
        || handler.any(&|step| {
            step.kind == StepKind::Exit(Exit::Raise) && progress.saw(step.point) != Some(false)
        })
}
