//! Checks that ran and could not have failed, as a front end suspected and the run confirms.

use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use super::finding::{Level, Reason, Site, What};
use super::grouping::Violation;
use crate::model::{FunctionId, Model, Point, Proof, Sign, Suspicion};
use crate::trace::Place;

/// The suspicions of a model, by the point whose hit or sighting may confirm each one.
pub struct Suspicions<'a>(FxHashMap<Place, Vec<(FunctionId, &'a Suspicion)>>);

impl<'a> Suspicions<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut by_place: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, function) in model.functions() {
            for suspicion in &function.suspicions {
                let (Proof::Source { ran: point, .. } | Proof::Sighting(point)) = suspicion.proof;
                by_place.entry((id.file, point)).or_default().push((id, suspicion));
            }
        }
        Self(by_place)
    }

    fn at(&self, place: &Place) -> &[(FunctionId, &'a Suspicion)] {
        self.0.get(place).map_or(&[], Vec::as_slice)
    }
}

pub fn violations(evidence: &Evidence) -> Vec<Violation> {
    let (suspicions, test) = (&evidence.run.suspicions, evidence.test);
    let mut violations = Vec::new();
    for &(function, suspicion) in test.hits.iter().flat_map(|hit| suspicions.at(hit)) {
        if let Proof::Source { sign, unless, .. } = suspicion.proof
            && unless.is_none_or(|point| was_never_hit(evidence, function, point, sign))
        {
            violations.push(violation(evidence, function, suspicion, sign, None));
        }
    }
    for sighting in &test.sightings {
        for &(function, suspicion) in suspicions.at(&sighting.at) {
            let (sign, class) = (sighting.sign, sighting.class.as_deref());
            if suspicion.proof.sign().is_none()
                && was_never_hit(evidence, function, sighting.at.1, sign)
            {
                violations.push(violation(evidence, function, suspicion, sign, class));
            }
        }
    }
    violations
}

/// Drops the violations of one test that only repeat what another one says better.
pub fn drop_echoes(violations: &mut Vec<Violation>) {
    let has = |reason| violations.iter().any(|it| it.reason == reason);
    let raised_too_soon = has(Reason::AfterException) || has(Reason::BroadRaises);
    let has_another = violations.iter().any(|it| it.reason != Reason::NeverExercised);
    let has_a_dropped_result = has(Reason::DroppedResult);
    let failed = has(Reason::Caught) || has(Reason::OtherThread);
    let swallowed: Vec<_> =
        violations.iter().filter(|it| it.reason == Reason::Swallowed).map(|it| it.at).collect();
    violations.retain(|violation| match violation.reason {
        Reason::ConstantFalse => failed || !swallowed.contains(&violation.at),
        Reason::UnreachedCall => !raised_too_soon,
        Reason::NeverExercised => !has_another,
        Reason::Swallowed => !failed,
        Reason::Smoke => !has_a_dropped_result,
        _ => true,
    });
}

/// Whether no test hit the point, and no missing test could have, where that would matter.
fn was_never_hit(evidence: &Evidence, function: FunctionId, point: Point, sign: Sign) -> bool {
    let run = evidence.run;
    let depends_on_data = matches!(sign, Sign::NoItems | Sign::UnreachedCall | Sign::FirstRound);
    let may_run_again =
        |id| run.missing.is_incomplete(id) || run.reach_of_missing_tests().contains(&id);
    evidence.within(function).saw(Some(point)) == Some(false)
        && !run.hit_by_any_test((function.file, point))
        && !(depends_on_data
            && !run.missing.is_empty()
            && run.model.enclosing(function).any(may_run_again))
}

fn violation(
    evidence: &Evidence,
    function: FunctionId,
    suspicion: &Suspicion,
    sign: Sign,
    class: Option<&str>,
) -> Violation {
    let what = match sign.into() {
        Reason::DroppedResult | Reason::UnreachedCall => What::Statement,
        _ if evidence.is_in_test(function) => What::Assertion,
        _ => What::AssertionInHelper,
    };
    let site = Site { span: suspicion.span, function, what };
    let mut violation =
        Violation::of_sign(evidence.run.model, site, (sign, suspicion.subject), class);
    let is_certain = match sign {
        Sign::Coroutine | Sign::Unsettled => true,
        // A test may mean to show that there is no such method.
        Sign::OwnError if class == Some("TypeError") => false,
        Sign::Iterator | Sign::NoMessage => false,
        _ => suspicion.certain,
    };
    if is_certain {
        violation.level = Level::Error;
    }
    // These signs are about a test as a whole, so its assertions share one finding.
    let is_of_the_test =
        |sign| matches!(sign, Sign::OwnStub | Sign::OwnCall | Sign::NoProductionCode);
    if is_of_the_test(sign) {
        let mut all = evidence.function(function).suspicions.iter();
        let first = all.find(|it| it.proof.sign().is_some_and(is_of_the_test));
        violation.at.span = first.map_or(suspicion.span, |first| first.span);
    }
    violation
}
