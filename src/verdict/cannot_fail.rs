//! Assertions that ran, and could not have failed.

use super::Reason;
use super::evidence::Evidence;
use super::grouping::Charge;
use crate::model::{Flaw, StepKind};

pub fn charges(evidence: &Evidence) -> impl Iterator<Item = Charge> {
    evidence.steps_run().into_iter().filter_map(|(function, step)| {
        let StepKind::Assertion(assertion) = step.kind else { return None };
        let reason = match assertion.flaw {
            Some(Flaw::AlwaysTrue) => Reason::AlwaysTrue,
            Some(Flaw::Unfinished) => Reason::Unfinished,
            Some(Flaw::ConstantTrue) => Reason::Constant,
            _ if evidence.is_disabled(function.file, step) => Reason::Disabled,
            _ => return None,
        };
        Some(Charge::at_site(reason, evidence.site(function, step)))
    })
}
