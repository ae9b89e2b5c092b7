//! Which findings `fix` takes on, and which only `fix --wake` does. The rule is every language's.

use serde::Serialize;

use crate::mend::Overview;
use crate::model::{Function, FunctionId, Helpers, Role, StepKind};
use crate::run::Run;
use crate::verdict::{Blocker, Finding, Level, Reason};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The edit keeps the test's meaning.
    Fix,
    /// The edit makes an assertion count, so the test may turn red.
    Wake,
}

impl Mode {
    pub fn of(
        finding: &Finding,
        run: &Run,
        overview: &Overview,
        helpers: &Helpers,
    ) -> Option<Self> {
        match finding.reason {
            Reason::ConstantFalse | Reason::EarlyReturn => Some(Self::Fix),
            Reason::Environment => {
                guards_the_whole_test(finding, run, helpers).then_some(Self::Fix)
            }
            _ if finding.level == Level::Error => Some(Self::Wake),
            Reason::NoException => has_no_excuse(finding, run, overview).then_some(Self::Wake),
            _ => None,
        }
    }
}

/// Whether the cause is a lone `if` at the end of a test that checks nothing before it.
fn guards_the_whole_test(finding: &Finding, run: &Run, helpers: &Helpers) -> bool {
    let Some((_, test)) = holding_test(finding, run) else { return false };
    let mut steps = test.body.steps.iter().rev();
    let is_the_cause = steps.next().is_some_and(|last| {
        matches!(&last.kind, StepKind::Choice { arms } if arms.len() == 1 && arms[0].span == finding.at.span)
    });
    finding.blocker == Some(Blocker::Arm)
        && finding.level > Level::Note
        && is_the_cause
        && !steps.any(|step| step.any(&|step| helpers.is_site(step)))
}

/// A handler that is a warning only because its test asserts something further down.
fn has_no_excuse(finding: &Finding, run: &Run, overview: &Overview) -> bool {
    let Some((id, test)) = holding_test(finding, run) else { return false };
    let ran = test.body.any(&|step| {
        let hit = |point| overview.some_test_hit((id.file, point));
        finding.sites.iter().any(|site| site.span == step.span) && step.point.is_some_and(hit)
    });
    let cut_short = finding.tests.iter().any(|it| run.trace.tests[*it as usize].was_cut_short());
    finding.level == Level::Warning && test.role == Role::Ordinary && !ran && !cut_short
}

/// The test function in which the cause is written.
fn holding_test<'a>(finding: &Finding, run: &'a Run) -> Option<(FunctionId, &'a Function)> {
    let tests = finding.tests.iter().map(|test| &run.trace.tests[*test as usize]);
    let mut bodies = tests.flat_map(|test| &test.bodies).map(|id| (*id, run.model.function(*id)));
    bodies.find(|(id, body)| id.file == finding.at.file && body.span.contains(finding.at.span))
}
