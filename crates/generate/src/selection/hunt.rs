//! Searches for tests that kill mutants. Covering a fault is not enough: its effect must reach an
//! assertion, so the tests that infect a surviving mutant are varied until one shows it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::assay::{Assay, Assayer};
use super::cost::cost;
use super::schedule::Schedule;
use crate::case::TestCase;
use crate::inputs::Factory;
use crate::mutants::{Mutant, MutantId};
use crate::protocol::Wanted;
use crate::search::{Archive, Candidate};

const BATCH: usize = 24;
/// A second killer gives the choice of tests some room.
const KILLERS: usize = 2;
const LEADS: usize = 8;
const AIMS_FOR_A_PLAINER_KILLER: u32 = 60;
const LONGEST_LEAD: usize = 16;
/// A mutant that has survived this many tests is tried on every second test, and so on.
const PATIENCE: f64 = 25.0;
/// Tests without a kill before stopping early, once the search has met all its goals.
const LULL: u64 = 3000;
/// The shares of the budget by which the search for second killers, and the hunt, must end.
const SECOND_SHARE: f64 = 0.55;
const SHARE: f64 = 0.8;

#[derive(Default)]
struct Quarry {
    killers: Vec<Rc<Assay>>,
    /// Tests that infect the mutant without killing it.
    leads: Vec<Rc<Candidate>>,
    survivals: u32,
    aims: u32,
}

impl Quarry {
    /// A test that ends in some exception shows a mutant less plainly than one that returns.
    fn wants_a_killer(&self) -> bool {
        let all_throw = self.killers.iter().all(|it| it.candidate.outcome.thrown().is_some());
        self.killers.is_empty() || all_throw && self.aims < AIMS_FOR_A_PLAINER_KILLER
    }
}

pub struct Hunt<'a, 'api> {
    pub factory: &'a mut Factory<'api>,
    pub mutants: &'a [Mutant],
    pub schedule: &'a Schedule<'a>,
}

type Quarries = BTreeMap<MutantId, Quarry>;

impl Hunt<'_, '_> {
    /// Returns the cheapest tests that kill each wanted mutant.
    pub fn run(
        &mut self,
        assayer: &mut Assayer,
        archive: &Archive,
        wanted: &[MutantId],
    ) -> Result<Vec<Rc<Assay>>> {
        let mut quarries: Quarries = wanted.iter().map(|id| (*id, Quarry::default())).collect();
        let api = self.factory.api;
        let mut seeds: Vec<_> =
            archive.entries(api).into_iter().map(|it| it.1).unique_by(Rc::as_ptr).collect();
        seeds.sort_by_cached_key(|seed| cost(api, seed));
        let deadline = self.schedule.until(SHARE + 0.05, Duration::from_secs(3));
        let plenty = self.schedule.until(SECOND_SHARE, Duration::ZERO);
        for batch in seeds.chunks(BATCH).take_while(|_| !deadline.has_passed()) {
            let killers = if plenty.has_passed() { 1 } else { KILLERS };
            let wanted = self.sample(assayer, &quarries, killers);
            let tests = batch.iter().map(|seed| (seed.test.clone(), wanted.clone())).collect();
            self.take(assayer, &mut quarries, tests)?;
        }

        let deadline = self.schedule.until(SHARE, Duration::ZERO);
        let most = assayer.tests_run.saturating_add(self.schedule.most_assays());
        let lull = if archive.open_goals() == 0 { LULL } else { u64::MAX };
        let mut last_kill = assayer.tests_run;
        while !deadline.has_passed()
            && assayer.tests_run < most
            && assayer.tests_run - last_kill < lull
        {
            let tests = self.offspring(assayer, &mut quarries, &seeds);
            if tests.is_empty() {
                break;
            } else if self.take(assayer, &mut quarries, tests)? {
                last_kill = assayer.tests_run;
            }
        }
        Ok(quarries.into_values().flat_map(|it| it.killers).unique_by(Rc::as_ptr).collect())
    }

    /// The mutants with fewer than `killers`. Most long survivors are equivalent, so they rest.
    fn sample(&mut self, assayer: &Assayer, quarries: &Quarries, killers: usize) -> Wanted {
        let is_due = |(_, it): &(&MutantId, &Quarry)| {
            let patience = if it.killers.is_empty() { PATIENCE } else { 2.0 };
            it.killers.len() < killers
                && self.factory.chance(patience / (patience + f64::from(it.survivals)))
        };
        assayer.wanted(quarries.iter().filter(is_due).map(|it| *it.0))
    }

    fn offspring(
        &mut self,
        assayer: &Assayer,
        quarries: &mut Quarries,
        seeds: &[Rc<Candidate>],
    ) -> Vec<(TestCase, Wanted)> {
        let is_open = |(id, it): &(&MutantId, &Quarry)| {
            it.wants_a_killer() && !it.leads.is_empty() && !assayer.hanging.contains(id)
        };
        let open: Vec<MutantId> = quarries.iter().filter(is_open).map(|it| *it.0).collect();
        let mut tests = Vec::new();
        while !open.is_empty() && tests.len() < BATCH {
            let drawn = [(); 2].map(|()| open[self.factory.rng.usize(..open.len())]);
            let effort = |id: &MutantId| {
                (f64::from(quarries[id].aims) / self.mutants[*id].operator.weight()) as u64
            };
            let aim = drawn.into_iter().min_by_key(effort).expect("two were drawn");
            let mut wanted = self.sample(assayer, quarries, 1);
            wanted.add(aim);
            let quarry = quarries.get_mut(&aim).expect("it was drawn from them");
            quarry.aims += 1;
            let lead = &quarry.leads[self.factory.rng.usize(..quarry.leads.len())];
            tests.push((self.varied(&lead.test, seeds), wanted));
        }
        tests
    }

    fn varied(&mut self, lead: &TestCase, seeds: &[Rc<Candidate>]) -> TestCase {
        let (factory, mut test) = (&mut *self.factory, lead.clone());
        match factory.rng.u8(..10) {
            // Use what the test has built, so that a wrong inner state can show.
            0..3 => {
                for _ in 0..factory.rng.usize(1..=3) {
                    let uses_result = factory.chance(0.3);
                    test = factory.variant(&test, uses_result);
                }
            }
            3 | 4 => {
                let other = &seeds[factory.rng.usize(..seeds.len())].test;
                let cut = factory.rng.usize(..other.len());
                test = test.crossed(factory.api, test.len(), other, cut);
            }
            _ => factory.mutate(&mut test),
        }
        test
    }

    /// Runs the tests, and says whether any of them killed a mutant for the first time.
    fn take(
        &mut self,
        assayer: &mut Assayer,
        quarries: &mut Quarries,
        tests: Vec<(TestCase, Wanted)>,
    ) -> Result<bool> {
        let asked: Vec<Wanted> = tests.iter().map(|it| it.1.clone()).collect();
        let mut has_gained = false;
        for (assay, asked) in assayer.run(tests)?.into_iter().zip(asked) {
            let Some(assay) = assay.map(Rc::new) else { continue };
            for id in assay.kills.keys() {
                let killers = &mut quarries.get_mut(id).expect("it was wanted").killers;
                has_gained |= killers.is_empty();
                killers.push(Rc::clone(&assay));
                killers.sort_by_key(|it| it.cost);
                killers.truncate(KILLERS);
                if killers[0].candidate.outcome.thrown().is_some() {
                    self.follow(quarries.get_mut(id).expect("it was wanted"), &assay.candidate);
                }
            }
            for id in assay.infected.iter().filter(|id| !assay.kills.contains_key(id)) {
                let Some(quarry) = quarries.get_mut(id) else { continue };
                quarry.survivals += u32::from(asked.has(*id));
                self.follow(quarry, &assay.candidate);
            }
        }
        let killed = quarries.values().filter(|it| !it.killers.is_empty()).count();
        let (schedule, tally) = (self.schedule, (killed, quarries.len()));
        schedule.progress.searching(schedule.spent(), tally, "mutants", assayer.tests_run);
        Ok(has_gained)
    }

    /// Keeps the first leads, which are short, and lets the others drift.
    fn follow(&mut self, quarry: &mut Quarry, lead: &Rc<Candidate>) {
        if quarry.leads.len() < LEADS {
            quarry.leads.push(Rc::clone(lead));
        } else if lead.test.len() <= LONGEST_LEAD && self.factory.chance(0.2) {
            quarry.leads[self.factory.rng.usize(2..LEADS)] = Rc::clone(lead);
        }
    }
}
