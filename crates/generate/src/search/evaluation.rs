//! What the algorithms share: the budget, running tests, and the archive that they fill.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;

use super::archive::{Archive, Candidate};
use crate::api::Api;
use crate::case::TestCase;
use crate::changes::Comparison;
use crate::inputs::Factory;
use crate::pool::Pool;
use crate::progress::Progress;
use crate::protocol::{Ending, Job, Outcome};
use crate::settings::{Budget, Criterion, Settings};

pub const POPULATION: usize = 50;

/// Evaluations without a gain before stopping early, as exception goals are not known in advance.
const LULL: u64 = 5000;

pub struct Search<'a, 'api, 'sandbox> {
    pub pool: &'a mut Pool<'sandbox>,
    pub settings: &'a Settings,
    pub progress: &'a Progress,
    pub factory: &'a mut Factory<'api>,
    pub comparison: Option<&'a mut Comparison<'sandbox>>,
    pub started: Instant,
    pub last_gain: u64,
    pub has_hung: bool,
    /// The share of a time budget that this search may use.
    pub share: f64,
    pub found: Found,
}

pub struct Found {
    pub archive: Archive,
    pub evaluations: u64,
    pub seconds: f64,
    /// How many tests could not be used, by cause.
    pub discarded: BTreeMap<String, u64>,
}

impl Found {
    pub fn new(api: &Api, settings: &Settings) -> Self {
        let archive = Archive::new(api, settings.criteria.has(Criterion::Exception));
        Self { archive, evaluations: 0, seconds: 0.0, discarded: BTreeMap::new() }
    }
}

pub fn normalised(distance: f64) -> f64 {
    distance / (distance + 1.0)
}

impl Search<'_, '_, '_> {
    fn spent(&self) -> f64 {
        match self.settings.budget {
            Budget::Time(time) => self.started.elapsed().div_duration_f64(time) / self.share,
            Budget::Evaluations(count) => self.found.evaluations as f64 / count as f64,
        }
    }

    pub fn is_over(&self) -> bool {
        let Found { archive, evaluations, .. } = &self.found;
        let is_done = self.comparison.is_none()
            && archive.open_goals() == 0
            && evaluations - self.last_gain >= LULL;
        is_done || self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.spent() >= 1.0 || self.found.evaluations > 0 && self.progress.is_interrupted()
    }

    /// Runs the tests and offers them to the archive. An unusable test gives `None`.
    pub fn evaluate(&mut self, tests: Vec<TestCase>) -> Result<Vec<Option<Rc<Candidate>>>> {
        let (asked, covered) = (tests.len(), self.found.archive.covered());
        let hangs_before = self.factory.hangs.clone();
        let (mut tests, mut candidates) = (tests.into_iter(), Vec::new());
        while tests.len() > 0 && (candidates.is_empty() || !self.is_spent()) {
            let mut batch: Vec<_> = tests.by_ref().take(self.batch_size()).collect();
            // Cut off calls to members that were found to hang after these tests were built.
            let hangs = |id: usize| self.factory.hangs[id] > hangs_before[id].max(2);
            for test in &mut batch {
                let first = test.statements.iter().position(|it| it.member().is_some_and(hangs));
                test.statements.truncate(first.unwrap_or(usize::MAX));
            }
            let jobs: Vec<_> = batch.iter().map(Job::of).collect();
            let outcomes = self.pool.run(self.factory.api, &jobs)?;
            self.found.evaluations += batch.len() as u64;
            candidates.extend(batch.into_iter().zip(outcomes).map(|(it, end)| self.take(it, end)));
        }
        self.compare(&candidates)?;
        candidates.resize(asked, None);
        if self.found.archive.covered() > covered {
            self.last_gain = self.found.evaluations;
            self.aim();
        }
        let archive = &self.found.archive;
        let goals = (archive.covered(), archive.covered() + archive.open_goals());
        self.progress.searching(self.spent() * self.share, goals, "goals", self.found.evaluations);
        Ok(candidates)
    }

    fn compare(&mut self, candidates: &[Option<Rc<Candidate>>]) -> Result<()> {
        let Some(comparison) = &mut self.comparison else { return Ok(()) };
        let api = self.factory.api;
        // Always compare tests that were just archived, which a second `Rc` reference shows.
        let is_chosen = |it: &&Rc<Candidate>| {
            Rc::strong_count(it) > 1 || self.factory.chance(comparison.promise(api, it))
        };
        let tests =
            candidates.iter().flatten().filter(is_chosen).map(|it| it.test.clone()).collect();
        comparison.offer(self.pool, api, tests)
    }

    /// Keeps batches small while hangs are likely, as each takes seconds of the budget.
    fn batch_size(&self) -> usize {
        let is_wary = self.found.evaluations < 100 || self.has_hung;
        let size = if is_wary { 8 } else { u64::MAX };
        let left = match self.settings.budget {
            Budget::Evaluations(count) => count - self.found.evaluations,
            Budget::Time(_) => u64::MAX,
        };
        size.min(left).try_into().unwrap_or(usize::MAX)
    }

    fn take(&mut self, test: TestCase, mut outcome: Outcome) -> Option<Rc<Candidate>> {
        let factory = &mut *self.factory;
        // A few seeds from each test are enough to keep the pools of constants fresh.
        for _ in 0..outcome.seeds.len().min(3) {
            let seed = outcome.seeds.swap_remove(factory.rng.usize(..outcome.seeds.len()));
            factory.literals.learn(&mut factory.rng, seed);
        }
        let cause = match &outcome.ending {
            Ending::Blocked(action) => format!("tried to {action}"),
            Ending::OutOfFuel => "ran too long".to_owned(),
            Ending::Failed | Ending::Unsound | Ending::Miscast => "ended in an Error".to_owned(),
            Ending::Hung => {
                let member = test.statements.get(outcome.at).and_then(|it| it.member());
                member.into_iter().for_each(|member| factory.hangs[member] += 1);
                self.has_hung = true;
                "hung".to_owned()
            }
            _ => {
                let candidate = Rc::new(Candidate::new(test, outcome)?);
                self.found.archive.offer(factory.api, &candidate);
                return Some(candidate);
            }
        };
        *self.found.discarded.entry(cause).or_default() += 1;
        None
    }

    /// Steers new calls towards the methods that still have uncovered goals.
    fn aim(&mut self) {
        let api = self.factory.api;
        let changed = self.comparison.as_ref().map(|it| it.is_changed.clone());
        let mut is_open = changed.unwrap_or_else(|| vec![false; api.routines.len()]);
        for (id, probe) in api.probes.iter().enumerate() {
            is_open[probe.routine] |= probe.criterion.is_some() && !self.found.archive.has(id);
        }
        let open: Vec<_> = api.routines.iter().zip(is_open).filter(|(_, open)| *open).collect();
        self.factory.promising = self.factory.targets.clone();
        self.factory.promising.retain(|id| {
            let member = &api.members[*id];
            open.iter().any(|(it, _)| it.name == member.name && it.descriptor == member.descriptor)
        });
    }

    /// Returns a mutated copy of an archived test, or a random test.
    pub fn newcomer(&mut self) -> TestCase {
        let archived = self.found.archive.any(&mut self.factory.rng);
        match archived.filter(|_| self.factory.chance(0.75)) {
            Some(candidate) => {
                let mut test = candidate.test.clone();
                self.factory.mutate(&mut test);
                test
            }
            None => self.factory.random_test(),
        }
    }
}
