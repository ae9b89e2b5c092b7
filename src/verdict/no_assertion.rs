//! Tests that hold no assertion and no way to fail.

use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::grouping::Charge;
use super::{Location, Reason};
use crate::model::{FunctionId, StepKind};

pub fn charges(evidence: &Evidence) -> Option<Charge> {
    let body = *evidence.test.bodies.first()?;
    let mut seen = FxHashSet::default();
    let mut functions = evidence.test.bodies.iter().chain(&evidence.entered);
    if functions.any(|id| may_fail(evidence, *id, &mut seen)) {
        return None;
    }
    let function = evidence.function(body);
    let reason = if function.empty { Reason::Empty } else { Reason::Smoke };
    let at = Location { file: body.file, span: function.name_span };
    Some(Charge { reason, level: reason.level(), at, blocker: None, site: None, detail: None })
}

fn may_fail(evidence: &Evidence, start: FunctionId, seen: &mut FxHashSet<FunctionId>) -> bool {
    let mut pending = vec![start];
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        let function = evidence.function(id);
        let mut fails = function.may_check;
        function.body.visit(&mut |step| match &step.kind {
            StepKind::Assertion(_) | StepKind::Fail => fails = true,
            StepKind::Call { targets } => pending.extend(targets),
            StepKind::Define(index) => pending.push(id.sibling(*index)),
            _ => {}
        });
        if fails {
            return true;
        }
    }
    false
}
