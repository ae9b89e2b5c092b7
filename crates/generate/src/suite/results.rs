//! Adds a few tests that cover the same goals as an existing one, but with another kind of result.
//!
//! Coverage alone keeps one input for each path, and never uses the object that a call returns.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;

use super::minimize::simplest;
use crate::api::Api;
use crate::case::Statement;
use crate::inputs::Factory;
use crate::pool::Pool;
use crate::protocol::{Job, ThrowKind};
use crate::search::{Candidate, Goal};

const TRIES: usize = 40;
const MOST_FOR_A_TEST: usize = 3;
/// The most variants to add to a small suite. A larger suite may grow by a quarter.
const MOST_FOR_A_SMALL_SUITE: usize = 24;

/// The variants of one test in the suite.
struct Family {
    /// The goals that only the original test covers.
    goals: BTreeSet<Goal>,
    /// Whether the test ends by returning an object whose behaviour shows only when it is used.
    is_opaque: bool,
    /// The cheapest variant for each other kind of result.
    variants: BTreeMap<Goal, Candidate>,
}

pub fn add_variants(
    pool: &mut Pool,
    factory: &mut Factory,
    suite: &mut Vec<Rc<Candidate>>,
) -> Result<()> {
    let api = factory.api;
    let mut tests_for: BTreeMap<Goal, usize> = BTreeMap::new();
    for goal in suite.iter().flat_map(|test| test.goals()) {
        *tests_for.entry(goal).or_default() += 1;
    }
    let mut families = Vec::new();
    for base in suite.iter().filter(|it| it.outcome.thrown().is_none() && it.is_tame()) {
        let is_own = |goal: &Goal| matches!(goal, Goal::Probe(_)) && tests_for[goal] == 1;
        families.push(family(pool, factory, base, base.goals().filter(is_own).collect())?);
    }
    factory.rng.shuffle(&mut families);
    families.sort_by_key(|family| !family.is_opaque);
    let most = suite.len() + MOST_FOR_A_SMALL_SUITE.max(suite.len() / 4);
    for round in 0..MOST_FOR_A_TEST {
        for family in &mut families {
            let count = |result: &Goal| tests_for.get(result).copied().unwrap_or(0);
            let allowed = if family.is_opaque { MOST_FOR_A_TEST } else { 1 };
            let best = family.variants.iter().filter(|(result, _)| count(result) < allowed);
            let best = best.min_by_key(|(result, it)| {
                (manner(it) != round, count(result), manner(it), it.cost)
            });
            let Some(result) = best.map(|it| it.0.clone()).filter(|_| suite.len() < most) else {
                continue;
            };
            let variant = Rc::new(family.variants.remove(&result).expect("it was just found"));
            let goals = family.goals.iter().cloned().chain([result.clone()]).collect();
            let variant = simplest(pool, api, variant, &goals)?;
            if suite.iter().all(|known| known.test != variant.test) {
                *tests_for.entry(result).or_default() += 1;
                suite.push(variant);
            }
        }
    }
    Ok(())
}

/// The round that favours a variant: 0 for a plain call, 1 if it passes null, 2 if it throws.
fn manner(variant: &Candidate) -> usize {
    match variant.outcome.thrown() {
        Some(_) => 2,
        None => variant.test.statements.last().is_some_and(Statement::takes_null).into(),
    }
}

fn is_opaque(api: &Api, base: &Candidate) -> bool {
    let last = base
        .test
        .statements
        .last()
        .filter(|it| it.member().is_some_and(|id| !api.members[id].is_constructor()));
    let class = last.and_then(|last| last.result.as_ref()?.class());
    let is_own = |class: usize| api.classes[class].name.starts_with(api.target_name());
    base.outcome.shape != 0
        && class.is_some_and(|it| !api.classes[it].methods.is_empty() && !is_own(it))
}

fn family(
    pool: &mut Pool,
    factory: &mut Factory,
    base: &Candidate,
    goals: BTreeSet<Goal>,
) -> Result<Family> {
    let is_opaque = is_opaque(factory.api, base);
    let tests: Vec<_> = (0..TRIES).map(|_| factory.variant(&base.test, is_opaque)).collect();
    let outcomes = pool.run(factory.api, &tests.iter().map(Job::of).collect::<Vec<_>>())?;
    let mut variants: BTreeMap<Goal, Candidate> = BTreeMap::new();
    let whole = tests
        .into_iter()
        .zip(outcomes)
        .filter(|(test, end)| end.useful_length() == Some(test.len()));
    for variant in whole.filter_map(|(test, end)| Candidate::new(test, end)) {
        // Skip implicit exceptions, such as the JVM's for null, and more of the same opaque object.
        let is_dull =
            variant.outcome.thrown().is_some_and(|thrown| thrown.kind == ThrowKind::Implicit)
                || variant.test.statements.last().map(|it| &it.result)
                    == base.test.statements.last().map(|it| &it.result)
                    && is_opaque;
        if let Some(result) = variant.result().filter(|it| Some(it) != base.result().as_ref())
            && variant.is_tame()
            && !is_dull
            && variant.meets(&goals)
            && variants.get(&result).is_none_or(|old| variant.cost < old.cost)
        {
            variants.insert(result, variant);
        }
    }
    Ok(Family { goals, is_opaque, variants })
}
