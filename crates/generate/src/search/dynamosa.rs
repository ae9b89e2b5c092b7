//! DynaMOSA: each goal becomes an objective once a branch that controls it is covered.

use std::rc::Rc;

use anyhow::Result;

use super::archive::{Archive, Candidate};
use super::evaluation::{POPULATION, Search, normalised};
use crate::api::Api;
use crate::case::TestCase;

const CROSSOVER: f64 = 0.25;
const NEWCOMERS: usize = 25;
const MOST_ANCESTORS: usize = 24;
const UNREACHED: f64 = 1000.0;

struct Individual {
    candidate: Rc<Candidate>,
    /// The distance to each objective; lower is better.
    fitness: Vec<f64>,
}

struct Objectives {
    /// For each probe, itself and the probes that control it, each with its approach level.
    approaches: Vec<Vec<(usize, u8)>>,
    /// The probes that are goals or lead to one.
    active: Vec<usize>,
    met_probes: Option<usize>,
    /// A scratch buffer for one test's distance to each probe. Unset entries are negative.
    distances: Vec<f64>,
}

pub fn run(search: &mut Search) -> Result<()> {
    let api = search.factory.api;
    let mut objectives = Objectives::new(api);
    let mut population: Vec<Individual> = Vec::new();
    while !search.is_over() {
        let mut tests: Vec<_> = (0..POPULATION).map(|_| offspring(search, &population)).collect();
        tests.extend((0..NEWCOMERS).map(|_| search.newcomer()));
        let evaluated = search.evaluate(tests)?;
        if objectives.update(api, &search.found.archive) {
            population =
                population.into_iter().map(|old| objectives.score(old.candidate)).collect();
        }
        // Offspring come first and so win ties, which lets the search drift across plateaus.
        let young = evaluated.into_iter().flatten().map(|candidate| objectives.score(candidate));
        population = survivors(young.chain(population).collect(), &mut search.factory.rng);
    }
    Ok(())
}

fn offspring(search: &mut Search, population: &[Individual]) -> TestCase {
    let factory = &mut search.factory;
    if population.is_empty() {
        return factory.random_test();
    }
    // The population is in order of rank, so the lower index wins a tournament.
    let mut parent = || {
        let index =
            factory.rng.usize(..population.len()).min(factory.rng.usize(..population.len()));
        &population[index].candidate.test
    };
    let (first, second) = (parent(), parent());
    let is_cross = factory.chance(CROSSOVER);
    let mut child = if is_cross { factory.crossover(first, second) } else { first.clone() };
    factory.mutate(&mut child);
    child
}

impl Objectives {
    fn new(api: &Api) -> Self {
        let approach = |probe: usize| {
            let mut found = vec![(probe, 0)];
            let mut next = 0;
            while next < found.len() && found.len() < MOST_ANCESTORS {
                let (probe, level) = found[next];
                for parent in &api.probes[probe].parents {
                    if found.iter().all(|(known, _)| known != parent) {
                        found.push((*parent, level + 1));
                    }
                }
                next += 1;
            }
            found
        };
        Self {
            approaches: (0..api.probes.len()).map(approach).collect(),
            active: Vec::new(),
            met_probes: None,
            distances: vec![-1.0; api.probes.len()],
        }
    }

    /// Recomputes the active objectives if the archive has grown. Returns whether it did.
    fn update(&mut self, api: &Api, archive: &Archive) -> bool {
        if self.met_probes.replace(archive.met_probes()) == Some(archive.met_probes()) {
            return false;
        }
        let mut is_wanted = vec![false; api.probes.len()];
        let is_open_goal = |id: &usize| api.probes[*id].criterion.is_some() && !archive.has(*id);
        let mut open: Vec<usize> = (0..api.probes.len()).filter(is_open_goal).collect();
        while let Some(probe) = open.pop() {
            if !archive.has(probe) && !std::mem::replace(&mut is_wanted[probe], true) {
                open.extend(&api.probes[probe].parents);
            }
        }
        let is_in_reach = |id: &usize| {
            let parents = &api.probes[*id].parents;
            parents.is_empty() || parents.iter().any(|parent| archive.has(*parent))
        };
        self.active =
            (0..api.probes.len()).filter(|id| is_wanted[*id]).filter(is_in_reach).collect();
        true
    }

    fn score(&mut self, candidate: Rc<Candidate>) -> Individual {
        let hits = &candidate.outcome.hits;
        hits.iter().for_each(|hit| self.distances[hit.probe as usize] = hit.distance);
        let fitness = self.active.iter().map(|goal| self.fitness(*goal)).collect();
        hits.iter().for_each(|hit| self.distances[hit.probe as usize] = -1.0);
        Individual { candidate, fitness }
    }

    /// The approach level plus the branch distance. The logarithm keeps large distances distinct.
    fn fitness(&self, goal: usize) -> f64 {
        let mut best = UNREACHED;
        for (probe, level) in &self.approaches[goal] {
            let (distance, level) = (self.distances[*probe], f64::from(*level));
            if level > best {
                break;
            } else if distance >= 0.0 {
                best = best.min(level + normalised(distance.ln_1p()));
            }
        }
        best
    }
}

/// Selects the next population, best first: the best test per objective, then Pareto fronts.
fn survivors(all: Vec<Individual>, rng: &mut fastrand::Rng) -> Vec<Individual> {
    let objectives = all.first().map_or(0, |first| first.fitness.len());
    let mut best = vec![0; objectives];
    for (index, individual) in all.iter().enumerate() {
        for (objective, best) in best.iter_mut().enumerate() {
            let key = |it: &Individual| (it.fitness[objective], it.candidate.test.len());
            if key(individual) < key(&all[*best]) {
                *best = index;
            }
        }
    }
    let is_reached =
        |(objective, index): &(usize, usize)| all[*index].fitness[*objective] < UNREACHED;
    let mut chosen: Vec<usize> =
        best.into_iter().enumerate().filter(is_reached).map(|it| it.1).collect();
    chosen.sort_unstable();
    chosen.dedup();
    rng.shuffle(&mut chosen);
    let mut rest: Vec<usize> = (0..all.len()).filter(|index| !chosen.contains(index)).collect();
    while chosen.len() < POPULATION && !rest.is_empty() {
        let is_unbeaten = |it: &usize| !rest.iter().any(|other| dominates(&all[*other], &all[*it]));
        let (mut front, beaten): (Vec<_>, Vec<_>) = rest.iter().copied().partition(is_unbeaten);
        if chosen.len() + front.len() > POPULATION {
            front = by_spread(&all, front);
            front.truncate(POPULATION - chosen.len());
        }
        chosen.extend(front);
        rest = beaten;
    }
    let mut all: Vec<_> = all.into_iter().map(Some).collect();
    chosen.into_iter().filter_map(|index| all[index].take()).collect()
}

fn dominates(first: &Individual, second: &Individual) -> bool {
    let pairs = || first.fitness.iter().zip(&second.fitness);
    pairs().all(|(first, second)| first <= second) && pairs().any(|(first, second)| first < second)
}

/// Sorts a front for diversity: tests that lead on an objective with few ties come first.
fn by_spread(all: &[Individual], front: Vec<usize>) -> Vec<usize> {
    let mut company = vec![front.len(); all.len()];
    for objective in 0..all[front[0]].fitness.len() {
        let of = |index: &usize| all[*index].fitness[objective];
        let least = front.iter().map(of).fold(UNREACHED, f64::min);
        let leaders = front.iter().filter(|index| of(index) == least);
        let count = leaders.clone().count();
        leaders.for_each(|index| company[*index] = company[*index].min(count));
    }
    let mut front = front;
    front.sort_by_key(|index| (company[*index], all[*index].candidate.test.len()));
    front
}
