//! Decides, for all languages, which findings `fix` repairs and which need `fix --wake`.

use greenrot_core::model::{Function, FunctionId, Helpers, Step, StepKind};
use greenrot_core::verdict::{Applicability, Blocker, Finding, Kind, Reason};
use greenrot_harness::run::Run;

/// The finding's configured level does not affect the answer.
pub fn applicability_of(finding: &Finding, run: &Run, helpers: &Helpers) -> Option<Applicability> {
    match finding.reason {
        Reason::ConstantFalse | Reason::EarlyReturn => Some(Applicability::Fix),
        Reason::Environment => {
            guards_the_whole_test(finding, run, helpers).then_some(Applicability::Fix)
        }
        // These warnings doubt what the author meant, but not that the check counts for nothing.
        _ if finding.sign.is_some() || finding.reason == Reason::NotCollected => {
            Some(Applicability::Wake)
        }
        _ => (finding.certain && can_be_woken(finding)).then_some(Applicability::Wake),
    }
}

pub fn can_be_woken(finding: &Finding) -> bool {
    finding.reason != Reason::Constant
        && matches!(
            finding.kind(),
            Kind::FullyRotten | Kind::CannotFail | Kind::SwallowedFailure | Kind::NeverRun
        )
}

/// Whether the cause is a lone `if` at the end of a test that checks nothing before it.
fn guards_the_whole_test(finding: &Finding, run: &Run, helpers: &Helpers) -> bool {
    let Some((id, test)) = holding_test(finding, run) else { return false };
    let mut steps = test.body.steps.iter().rev();
    let is_the_cause = steps.next().is_some_and(|last| {
        matches!(&last.kind, StepKind::Choice { arms } if arms.len() == 1 && arms[0].span == finding.at.span)
    });
    let checks = |step: &Step| match step.kind {
        StepKind::Define(index) => helpers.contains(id.sibling(index)),
        _ => helpers.is_site(step),
    };
    finding.blocker == Some(Blocker::Arm) && is_the_cause && !steps.any(|step| step.any(&checks))
}

/// The test function in which the cause is written.
fn holding_test<'a>(finding: &Finding, run: &'a Run) -> Option<(FunctionId, &'a Function)> {
    let tests = finding.tests.iter().map(|test| &run.trace.tests[*test as usize]);
    let mut bodies = tests.flat_map(|test| &test.bodies).map(|id| (*id, run.model.function(*id)));
    bodies.find(|(id, body)| id.file == finding.at.file && body.span.contains(finding.at.span))
}
