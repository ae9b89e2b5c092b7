//! Assertions that ran, and could not have failed.

use super::evidence::Evidence;
use super::finding::Reason;
use super::grouping::Violation;
use crate::model::{Flaw, StepKind};

pub fn violations(evidence: &Evidence) -> impl Iterator<Item = Violation> {
    evidence.steps_run().into_iter().filter_map(|(function, step)| {
        let StepKind::Assertion(assertion) = step.kind else { return None };
        let reason = match assertion.flaw {
            Some(Flaw::AlwaysTrue) => Reason::AlwaysTrue,
            Some(Flaw::Unfinished) => Reason::Unfinished,
            Some(Flaw::ConstantTrue) => Reason::Constant,
            _ if evidence.is_disabled(function.file, step) => Reason::Disabled,
            _ => return None,
        };
        Some(Violation::at_site(reason, evidence.site(function, step)))
    })
}
