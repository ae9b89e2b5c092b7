//! Tests that hold no assertion and no way to fail.

use super::evidence::Evidence;
use super::finding::{Location, Reason};
use super::grouping::Violation;
use crate::model::{Function, Step, StepKind};

pub fn violations(evidence: &Evidence) -> Option<Violation> {
    let body = *evidence.test.bodies.first()?;
    let start = evidence.test.bodies.iter().chain(&evidence.entered).copied();
    if evidence.run.model.reachable(start, true).any(|id| may_fail(evidence.function(id))) {
        return None;
    }
    let function = evidence.function(body);
    let reason = if function.empty { Reason::Empty } else { Reason::Smoke };
    let at = Location { file: body.file, span: function.name_span };
    Some(Violation {
        reason,
        level: reason.level(),
        at,
        blocker: None,
        site: None,
        detail: None,
        sign: None,
    })
}

fn may_fail(function: &Function) -> bool {
    let can_fail = |step: &Step| matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail);
    function.may_check || function.body.any(&can_fail)
}
