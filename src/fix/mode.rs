//! Which findings `fix` takes on, and which only `fix --wake` does. The rule is every language's.

use serde::Serialize;

use crate::model::{Function, FunctionId, Helpers, Step, StepKind};
use crate::run::Run;
use crate::verdict::{Blocker, Finding, Kind, Reason};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The edit keeps the test's meaning.
    Fix,
    /// The edit makes an assertion count, so the test may turn red.
    Wake,
}

impl Mode {
    /// The level that the project gives a kind plays no part.
    pub fn of(finding: &Finding, run: &Run, helpers: &Helpers) -> Option<Self> {
        match finding.reason {
            Reason::ConstantFalse | Reason::EarlyReturn => Some(Self::Fix),
            Reason::Environment => {
                guards_the_whole_test(finding, run, helpers).then_some(Self::Fix)
            }
            _ => (finding.certain && can_be_woken(finding)).then_some(Self::Wake),
        }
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
