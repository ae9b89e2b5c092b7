//! Learns which mutants a project's own tests reach and notice, so that new tests only fill gaps.
//!
//! A mutant whose fate stays in doubt counts as noticed: a missed gap costs less than a test that
//! claims to add something and does not.

mod classes;
mod runner;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use crate::mutants::{Mutant, MutantId, Operator};
use crate::progress::Progress;
use crate::sandbox::Sandbox;
use crate::settings::{Budget, Settings};
use crate::subject::Subject;
pub use classes::ExistingTests;
use runner::{MutantRun, Runner, TestRun};

const LEAST_TIME: Duration = Duration::from_secs(60);
/// How many tests a mutant meets in each round, so that every mutant has its turn early.
const ROUNDS: [usize; 4] = [1, 4, 20, usize::MAX];
const SPARE_TIME: Duration = Duration::from_secs(3);

/// What the existing tests do about a mutant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// No test runs the mutated code, or takes the branch.
    Unreached,
    /// Tests reach the mutant, and all of them pass.
    Unnoticed,
    Noticed,
    Undecided,
}

#[derive(Serialize, Default)]
pub struct Survey {
    /// How many tests passed, and how many of those run the class.
    pub passed: usize,
    pub running_the_class: usize,
    /// How many tests that concern the class failed or were left out. Often the guard stopped them.
    pub failed: usize,
    /// How many test classes did not finish, for lack of time or because they ended the JVM.
    pub classes_not_run: usize,
    /// How many mutants the tests reach, but could not be tried on to the end.
    pub undecided_mutants: usize,
    #[serde(skip)]
    pub standings: Vec<Standing>,
}

impl Survey {
    pub fn reaches_the_class(&self) -> bool {
        self.running_the_class > 0
    }

    /// Whether every test that might concern the class has run.
    pub fn is_complete(&self) -> bool {
        self.failed + self.classes_not_run == 0
    }

    /// Whether the tests were tried on most of the mutants that they reach.
    pub fn is_conclusive(&self) -> bool {
        let is_decided = |it: &&Standing| matches!(it, Standing::Noticed | Standing::Unnoticed);
        self.reaches_the_class()
            && self.standings.iter().filter(is_decided).count() >= self.undecided_mutants
    }

    pub fn is_gap(&self, id: MutantId, mutant: &Mutant) -> bool {
        mutant.can_be_a_gap()
            && matches!(self.standings[id], Standing::Unreached | Standing::Unnoticed)
    }
}

struct Surveyor<'a> {
    runner: Runner<'a>,
    mutants: &'a [Mutant],
    progress: &'a Progress,
    survey: Survey,
    /// The passing tests that run the class, each with the time that its whole class took.
    tests: Vec<(TestRun, Duration)>,
    /// For each mutant, the tests that reach it and have not been tried on it.
    untried: Vec<Vec<usize>>,
    /// The mutants that a failing test reaches, and so might notice in the project's own build.
    in_doubt: BTreeSet<MutantId>,
    /// The tests that fail on their own. Each such failure costs a JVM, so they are tried last.
    distrusted: BTreeSet<String>,
    /// The test that last killed a mutant of each routine, which is likely to kill the next too.
    killers: BTreeMap<usize, String>,
}

pub fn survey(
    sandbox: &Sandbox,
    subject: &Subject,
    mutants: &[Mutant],
    settings: &Settings,
    progress: &Progress,
) -> Result<Survey> {
    let [near, far] = subject.existing.classes(subject.class, &subject.suite())?;
    let standings = vec![Standing::Unreached; mutants.len()];
    let mut surveyor = Surveyor {
        runner: Runner { sandbox, subject, jvm: None },
        mutants,
        progress,
        survey: Survey { standings, ..Survey::default() },
        tests: Vec::new(),
        untried: vec![Vec::new(); mutants.len()],
        killers: BTreeMap::new(),
        in_doubt: BTreeSet::new(),
        distrusted: BTreeSet::new(),
    };
    let time = if let Budget::Time(time) = settings.budget { time } else { LEAST_TIME };
    let (started, time) = (Instant::now(), time.max(LEAST_TIME));
    let at = |share: f64| started + time.mul_f64(share);
    for (classes, are_near, run_until, try_until) in
        [(near, true, at(0.5), at(0.65)), (far, false, at(0.85), at(1.0))]
    {
        if (0..mutants.len()).any(|id| surveyor.is_gap(id)) {
            surveyor.run_classes(&classes, are_near, run_until)?;
        }
        surveyor.try_mutants(try_until)?;
    }
    let Surveyor { mut survey, untried, in_doubt, .. } = surveyor;
    for (id, standing) in survey.standings.iter_mut().enumerate() {
        if *standing == Standing::Unnoticed && (!untried[id].is_empty() || in_doubt.contains(&id)) {
            *standing = Standing::Undecided;
        }
    }
    survey.undecided_mutants =
        survey.standings.iter().filter(|it| **it == Standing::Undecided).count();
    Ok(survey)
}

impl Surveyor<'_> {
    fn is_gap(&self, id: MutantId) -> bool {
        self.survey.is_gap(id, &self.mutants[id])
    }

    fn time_left(&self, until: Instant) -> Option<Duration> {
        until.checked_duration_since(Instant::now()).filter(|_| !self.progress.is_interrupted())
    }

    fn run_classes(&mut self, classes: &[String], are_near: bool, until: Instant) -> Result<()> {
        for class in classes {
            if classes::is_integration_test(class) {
                self.survey.failed += usize::from(are_near);
                continue;
            }
            let (started, left) = (Instant::now(), self.time_left(until));
            self.progress.stage(&format!("running the existing tests: {class}"));
            let Some(run) = left.map(|it| self.runner.run_class(class, it)).transpose()?.flatten()
            else {
                self.survey.classes_not_run += 1;
                continue;
            };
            let concerns_it = |test: &&TestRun| are_near || !test.infected.is_empty();
            let failed = run.tests.iter().filter(concerns_it).filter(|test| !test.passed).count();
            self.survey.failed += failed.max((are_near && run.has_failed).into());
            run.tests.into_iter().for_each(|test| self.note(test, started.elapsed()));
        }
        Ok(())
    }

    fn note(&mut self, test: TestRun, class_time: Duration) {
        for id in test.infected.iter().copied() {
            if self.is_gap(id) {
                self.untried[id].extend(test.passed.then_some(self.tests.len()));
                self.in_doubt.extend((!test.passed).then_some(id));
                self.survey.standings[id] = Standing::Unnoticed;
            }
        }
        self.survey.passed += usize::from(test.passed);
        if test.passed && !test.infected.is_empty() {
            self.survey.running_the_class += 1;
            self.tests.push((test, class_time));
        }
    }

    fn try_mutants(&mut self, until: Instant) -> Result<()> {
        let mut order: Vec<MutantId> = (0..self.mutants.len()).collect();
        order.sort_by_key(|id| self.mutants[*id].operator != Operator::Body);
        self.progress.stage("trying the existing tests on mutants");
        for count in ROUNDS {
            for id in order.iter().copied() {
                if self.is_gap(id)
                    && !self.untried[id].is_empty()
                    && self.time_left(until).is_some()
                {
                    self.survey.standings[id] = self.try_mutant(id, count, until)?;
                }
            }
        }
        Ok(())
    }

    fn try_mutant(&mut self, id: MutantId, count: usize, until: Instant) -> Result<Standing> {
        let (routine, left) = (self.mutants[id].routine, self.time_left(until).unwrap_or_default());
        let untried = &mut self.untried[id];
        untried.sort_by_key(|index| {
            let test = &self.tests[*index].0;
            (
                self.distrusted.contains(&test.id),
                self.killers.get(&routine) != Some(&test.id),
                test.steps,
            )
        });
        let batch: Vec<_> = untried.drain(..count.min(untried.len())).collect();
        let batch = || batch.iter().map(|index| &self.tests[*index]);
        // A new JVM may have to repeat a class's set-up, such as starting Spring.
        let set_up = batch().map(|it| it.1).max().unwrap_or_default();
        let usual = Duration::from_micros(batch().map(|it| it.0.micros).sum());
        let (patience, tests) = (3 * usual + set_up + SPARE_TIME, batch().map(|it| &it.0));
        let tests: Vec<_> = tests.collect();
        Ok(match self.runner.try_mutant(id, &tests, patience.min(left + SPARE_TIME))? {
            Some(MutantRun::Killed(test)) => {
                self.killers.insert(routine, test);
                Standing::Noticed
            }
            // A test that does not reach the mutant again has used a result that was cached.
            Some(MutantRun::Survived(runs))
                if runs.iter().filter(|run| run.infected.contains(&id)).count() >= tests.len() =>
            {
                Standing::Unnoticed
            }
            Some(MutantRun::Unsound(test)) => {
                self.distrusted.insert(test);
                Standing::Undecided
            }
            Some(MutantRun::Survived(_)) | None => Standing::Undecided,
        })
    }
}
