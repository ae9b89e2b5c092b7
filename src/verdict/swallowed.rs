//! Assertions that failed in a test that passed.

use super::Reason;
use super::evidence::{Evidence, Progress};
use super::grouping::Charge;
use crate::model::{Block, Catches, Exit, Step, StepKind};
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
        // With nothing before it that could have raised, a `fail` is there to make an exception.
        if let StepKind::Try { body, .. } = &step.kind
            && body
                .steps
                .first()
                .is_some_and(|first| first.always_fails() && first.point == Some(failure.at.1))
        {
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

/// A handler that raises again, or checks what it caught, leaves the outcome to others.
fn passes_it_on(progress: Progress, handler: &Block) -> bool {
    progress.checked(handler)
        || handler.any(&|step| {
            step.kind == StepKind::Exit(Exit::Raise) && progress.saw(step.point) != Some(false)
        })
}
