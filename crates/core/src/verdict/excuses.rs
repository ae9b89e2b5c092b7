//! Decides whether a site that did not run has an excuse, which lowers its finding's level.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::cause::Miss;
use super::evidence::Evidence;
use super::finding::{Blocker, Reason};
use crate::model::{FunctionId, Role};

/// The excuses of one test.
pub struct Excuses<'a> {
    evidence: &'a Evidence<'a>,
    /// The functions that this test may run, according to the source.
    own_reach: OnceCell<FxHashSet<FunctionId>>,
}

impl<'a> Excuses<'a> {
    pub fn of(evidence: &'a Evidence<'a>) -> Self {
        Self { evidence, own_reach: OnceCell::new() }
    }

    pub fn cover(&self, miss: &Miss, reason: Reason) -> bool {
        let run = self.evidence.run;
        let place = miss.step.point.map(|point| (miss.function.file, point));
        let ran_for_another_test = miss.cause.blocker != Blocker::LazyCall
            && place.is_some_and(|place| run.hit_by_any_test(place));
        matches!(reason, Reason::OtherBranchAsserted | Reason::Environment)
            || ran_for_another_test
            || run.role(miss.function) != Role::Ordinary
            || miss.in_optional_loop
            || (miss.cause.blocker == Blocker::Function
                && self
                    .evidence
                    .test
                    .bodies
                    .iter()
                    .any(|id| run.model.function(*id).counts_assertions))
            || self.is_in_a_used_fake(miss.function)
            || self.a_missing_test_could_run(miss)
    }

    fn a_missing_test_could_run(&self, miss: &Miss) -> bool {
        let Evidence { run, test, .. } = self.evidence;
        let (model, missing) = (run.model, &run.missing);
        if missing.is_empty() {
            return false;
        }
        let mut around = model.enclosing(miss.function);
        if around.any(|id| run.reach_of_missing_tests().contains(&id)) {
            return true;
        }
        if let Some(body) = model.enclosing(miss.function).find(|id| test.bodies.contains(id)) {
            let same = &model.function(body).same_in_all_cases;
            return missing.is_incomplete(body)
                && !same.iter().any(|it| it.contains(miss.cause.span));
        }
        if missing.is_unbounded(miss.function.file) {
            return true;
        }
        if test.bodies.is_empty() {
            return missing.has_unknown;
        }
        // If the source does not show how this test got there, any other test may get there too.
        let own = self.own_reach.get_or_init(|| run.reach_of(test.bodies.clone()));
        !model.enclosing(miss.function).any(|id| own.contains(&id))
    }

    fn is_in_a_used_fake(&self, function: FunctionId) -> bool {
        let evidence = self.evidence;
        evidence.run.model.enclosing(function).any(|method| {
            let fake = evidence.function(method).fake;
            let is_sibling = |other: &FunctionId| {
                *other != method
                    && other.file == method.file
                    && evidence.function(*other).fake == fake
            };
            fake.is_some() && evidence.entered.iter().any(is_sibling)
        })
    }
}
