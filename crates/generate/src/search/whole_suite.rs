//! A monotonic genetic algorithm on whole suites. Archived goals no longer count in the fitness.

use std::rc::Rc;

use anyhow::Result;

use super::archive::Candidate;
use super::evaluation::{POPULATION, Search, normalised};
use crate::case::TestCase;
use crate::settings::Criterion;

const CROSSOVER: f64 = 0.75;
const RANK_BIAS: f64 = 1.7;
const MOST_TESTS: usize = 30;

type Suite = Vec<Rc<Candidate>>;

/// A suite that is not evaluated yet: the tests that it inherited, and new ones that must run.
#[derive(Default)]
struct Draft {
    kept: Suite,
    new: Vec<TestCase>,
}

pub fn run(search: &mut Search) -> Result<()> {
    let mut random = || {
        let count = search.factory.rng.usize(1..=10);
        Draft { kept: Vec::new(), new: (0..count).map(|_| search.factory.random_test()).collect() }
    };
    let drafts = (0..POPULATION).map(|_| random()).collect();
    let mut population = finish(search, drafts)?;
    while !search.is_over() {
        population.sort_by_cached_key(|suite| rank(search, suite));
        let pairs: Vec<[usize; 2]> =
            (0..POPULATION / 2).map(|_| [by_rank(search), by_rank(search)]).collect();
        let drafts = pairs.iter().flat_map(|pair| breed(search, pair.map(|it| &population[it])));
        let drafts = drafts.collect();
        let children = finish(search, drafts)?;
        let mut next = vec![population[0].clone()];
        for (pair, children) in pairs.iter().zip(children.chunks(2)) {
            let parents = pair.map(|index| population[index].clone());
            let best = |suites: &[Suite]| suites.iter().map(|suite| rank(search, suite)).min();
            next.extend_from_slice(if best(children) <= best(&parents) {
                children
            } else {
                &parents
            });
        }
        next.truncate(POPULATION);
        population = next;
    }
    Ok(())
}

fn by_rank(search: &mut Search) -> usize {
    let root = (RANK_BIAS * RANK_BIAS - 4.0 * (RANK_BIAS - 1.0) * search.factory.rng.f64()).sqrt();
    let share = (RANK_BIAS - root) / 2.0 / (RANK_BIAS - 1.0);
    ((share * POPULATION as f64) as usize).min(POPULATION - 1)
}

fn breed(search: &mut Search, [first, second]: [&Suite; 2]) -> [Draft; 2] {
    let share = if search.factory.chance(CROSSOVER) { search.factory.rng.f64() } else { 1.0 };
    let cut = |suite: &Suite| (share * suite.len() as f64).round() as usize;
    [(first, second), (second, first)].map(|(head, tail)| {
        let tests = [&head[..cut(head)], &tail[cut(tail)..]].concat();
        let mut draft = Draft::default();
        for candidate in &tests {
            if search.factory.chance(1.0 / tests.len() as f64) {
                let mut test = candidate.test.clone();
                search.factory.mutate(&mut test);
                draft.new.push(test);
            } else {
                draft.kept.push(Rc::clone(candidate));
            }
        }
        if tests.is_empty() || tests.len() < MOST_TESTS && search.factory.chance(0.1) {
            draft.new.push(search.newcomer());
        }
        draft
    })
}

fn finish(search: &mut Search, mut drafts: Vec<Draft>) -> Result<Vec<Suite>> {
    let counts: Vec<usize> = drafts.iter().map(|draft| draft.new.len()).collect();
    let tests = drafts.iter_mut().flat_map(|draft| draft.new.drain(..)).collect();
    let mut evaluated = search.evaluate(tests)?.into_iter();
    let suites = drafts.into_iter().zip(counts).map(|(mut draft, count)| {
        draft.kept.extend(evaluated.by_ref().take(count).flatten());
        draft.kept
    });
    Ok(suites.collect())
}

/// Lower is better: fitness, then length. Fitness is never negative, so its bits sort as it does.
fn rank(search: &Search, suite: &Suite) -> (u64, usize) {
    (fitness(search, suite).to_bits(), suite.iter().map(|candidate| candidate.test.len()).sum())
}

/// Sums the criteria's fitness values. Exceptions add nothing, as the archive takes each at once.
fn fitness(search: &Search, suite: &Suite) -> f64 {
    let (api, archive, criteria) =
        (search.factory.api, &search.found.archive, &search.settings.criteria);
    let mut reached = vec![(0u32, f64::MAX); api.probes.len()];
    for hit in suite.iter().flat_map(|candidate| &candidate.outcome.hits) {
        let (runs, least) = &mut reached[hit.probe as usize];
        *runs += 1 + u32::from(hit.repeated);
        *least = least.min(hit.distance);
    }
    let (mut branches, mut lines, mut others) = (0.0, 0.0, 0.0);
    for (id, probe) in api.probes.iter().enumerate().filter(|(id, _)| !archive.has(*id)) {
        let (runs, least) = reached[id];
        // A conditional must run twice to go both ways, so one run earns no gradient.
        let cost = |once: f64| match runs {
            0 => 1.0,
            1 => once,
            _ => normalised(least),
        };
        match probe.criterion {
            _ if probe.is_outcome => branches += cost(1.0),
            Some(Criterion::DirectBranch) => others += cost(0.5),
            Some(Criterion::Line) => lines += 1.0,
            Some(_) => others += cost(normalised(least)),
            None => {}
        }
    }
    let guided = [Criterion::Branch, Criterion::Line, Criterion::WeakMutation];
    let weight = guided.into_iter().filter(|criterion| criteria.has(*criterion)).count();
    weight as f64 * branches + normalised(lines) + others
}
