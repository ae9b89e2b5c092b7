//! Tries a mutant with the tests that reach its function, and checks that a failure is its doing.

use std::time::Duration;

use itertools::Itertools;

use super::credit::Standing;
use super::{Fate, Halt, Judge, Mutant, Outcome, Process, Tests, Trial};
use crate::survey::{HostId, TestId};

/// Before a test's failure counts, it must pass this often without a mutant.
const PASSES: usize = 5;
/// A slow test gets fewer runs, to stay within this time.
const TIME_FOR_PASSES: Duration = Duration::from_secs(1);
const QUICK: Duration = Duration::from_millis(20);
/// A fresh process runs the tests of neighbouring functions for this part of the suite's time.
const PART_FOR_NEIGHBOURS: u32 = 4;

pub enum Screening {
    Killed(Option<TestId>),
    Passed { reached: bool },
}

impl Judge<'_> {
    /// `siblings` are the positions of one function's mutants.
    pub(super) fn screen_all(&mut self, siblings: &[usize]) -> Result<(), Halt> {
        let board = self.board;
        let mut tests =
            board.rankings.likeliest_first(board.mutants[siblings[0]].function, board.survey);
        // Trusting one more test takes several runs, so a trusted one that is quick gets the first try.
        let is_handy = |test: &TestId| {
            board.credit.of(*test) == Some(Standing::Steady)
                && board.survey.tests[*test].duration < QUICK
        };
        if let Some(position) = tests.iter().position(is_handy) {
            tests[..=position].rotate_right(1);
        }
        for &position in siblings {
            let fate = self.screen(&board.mutants[position], &tests)?;
            if let Fate::Killed(Some(killer)) = fate {
                tests.sort_by_key(|test| *test != killer);
            }
            board.settle(position, fate);
        }
        Ok(())
    }

    fn screen(&mut self, mutant: &Mutant, tests: &[TestId]) -> Result<Fate, Halt> {
        let (survey, function) = (self.board.survey, mutant.function);
        let is_loaded = !survey.reach[function].loaded_by.is_empty();
        match self.try_hosts(mutant, tests, Process::Warm)? {
            Screening::Killed(test) => return Ok(Fate::Killed(test)),
            Screening::Passed { reached: true } if !is_loaded => {
                return Ok(Fate::Unconfirmed { hidden: self.is_cached(mutant, tests)? });
            }
            Screening::Passed { .. } => {}
        }
        let mut time = survey.duration_of(0..survey.tests.len()) / PART_FOR_NEIGHBOURS;
        let neighbours =
            self.board.rankings.of_neighbours(function, survey).into_iter().take_while(|test| {
                time.checked_sub(survey.tests[*test].duration).map(|left| time = left).is_some()
            });
        let tests = tests.iter().copied().chain(neighbours).collect_vec();
        Ok(match self.try_hosts(mutant, &tests, Process::Fresh)? {
            Screening::Killed(test) => Fate::Killed(test),
            Screening::Passed { .. } => Fate::Unconfirmed { hidden: true },
        })
    }

    /// Whether a test that runs twice in a process calls the function only the first time.
    fn is_cached(&mut self, mutant: &Mutant, tests: &[TestId]) -> Result<bool, Halt> {
        let board = self.board;
        let usable = tests.iter().copied().filter(|it| board.credit.runs_alone(*it));
        let Some(test) = usable.min_by_key(|it| board.survey.tests[*it].duration) else {
            return Ok(true);
        };
        let outcome =
            self.run(board.survey.tests[test].host, &[mutant], &[test, test], Process::Warm)?;
        Ok(outcome.reached.len() < 2)
    }

    fn try_hosts(
        &mut self,
        mutant: &Mutant,
        tests: &[TestId],
        process: Process,
    ) -> Result<Screening, Halt> {
        let survey = self.board.survey;
        let (hosts, mut reached) = (survey.hosts_of(mutant.function), false);
        let in_order =
            tests.iter().map(|it| survey.tests[*it].host).chain(hosts.iter().copied()).unique();
        for host in in_order.filter(|it| hosts.contains(it)) {
            let own = tests.iter().copied().filter(|it| survey.tests[*it].host == host).collect();
            match self.try_tests(host, mutant, own, process)? {
                Screening::Passed { reached: here } => reached |= here,
                killed => return Ok(killed),
            }
        }
        Ok(Screening::Passed { reached })
    }

    pub(super) fn try_tests(
        &mut self,
        host: HostId,
        mutant: &Mutant,
        mut tests: Vec<TestId>,
        process: Process,
    ) -> Result<Screening, Halt> {
        let mut reached = false;
        loop {
            tests.retain(|test| self.board.credit.runs_alone(*test));
            if tests.is_empty() && process == Process::Warm {
                return Ok(Screening::Passed { reached });
            }
            let outcome = self.run(host, &[mutant], &tests, process)?;
            reached |= !outcome.reached.is_empty();
            let Some(failure) = outcome.failures.first() else {
                return Ok(Screening::Passed { reached });
            };
            let Some(test) = failure.test else {
                let is_its_doing = process == Process::Fresh
                    && !outcome.reached.is_empty()
                    && outcome.passed.is_empty()
                    && self.run(host, &[], &[], Process::Warm)?.failures.is_empty();
                return Ok(if is_its_doing {
                    Screening::Killed(None)
                } else {
                    Screening::Passed { reached }
                });
            };
            if self.is_a_kill(mutant, test, &outcome, process)? {
                return Ok(Screening::Killed(Some(test)));
            } else if tests.is_empty() {
                return Ok(Screening::Passed { reached });
            }
            let done = tests.iter().position(|it| *it == test).unwrap_or(0);
            tests.drain(..=done);
            if !self.board.credit.runs_alone(test) {
                self.weed(tests.clone())?;
            }
        }
    }

    fn is_a_kill(
        &mut self,
        mutant: &Mutant,
        test: TestId,
        outcome: &Outcome,
        mut process: Process,
    ) -> Result<bool, Halt> {
        let (credit, host) = (&self.board.credit, self.board.survey.tests[test].host);
        let mut is_proven = credit.of(test) == Some(Standing::Steady);
        // The tests ran in a new order, so one that came before may have made this one fail.
        let was_first = outcome.passed.is_empty() && !outcome.reached.is_empty();
        if process == Process::Fresh && is_proven && was_first {
            return Ok(true);
        }
        if !self.passes(test, is_proven)? {
            // This mutant or an earlier one may have left the worker broken.
            self.executor.discard(host);
            if !self.passes(test, false)? {
                credit.note(test, Standing::NeedsTheSuite);
                return Ok(false);
            }
            (is_proven, process) = (false, Process::Fresh);
        }
        credit.note(test, Standing::Steady);
        if was_first && (is_proven || (outcome.failures[0].hung && process == Process::Warm)) {
            return Ok(true);
        }
        let again = self.run(host, &[mutant], &[test], process)?;
        Ok(!again.failures.is_empty() && !again.reached.is_empty())
    }

    /// Where one test cannot run alone, many often cannot. Finding those now, while the worker is
    /// new, saves starting another for each.
    fn weed(&mut self, mut tests: Vec<TestId>) -> Result<(), Halt> {
        tests.retain(|test| self.board.credit.of(*test).is_none());
        for test in tests {
            if self.passes(test, true)? {
                break;
            }
            self.board.credit.note(test, Standing::NeedsTheSuite);
        }
        Ok(())
    }

    /// Whether the test passes by itself in the warm worker: once, or else several times in a row.
    pub(super) fn passes(&mut self, test: TestId, once: bool) -> Result<bool, Halt> {
        let own = &self.board.survey.tests[test];
        let affordable = TIME_FOR_PASSES.div_duration_f64(own.duration) as usize;
        let times = if once { 1 } else { affordable.clamp(2, PASSES) };
        let mut count = |times| {
            Ok::<_, Halt>(self.run(own.host, &[], &vec![test; times], Process::Warm)?.passed.len())
        };
        match count(times)? {
            0 => Ok(false),
            passes if passes >= times => Ok(true),
            // Some tests pass only once in a process, and a worker may give each trial its own.
            _ => {
                (0..times).map(|_| count(1)).process_results(|mut all| all.all(|passes| passes > 0))
            }
        }
    }

    pub(super) fn run(
        &mut self,
        host: HostId,
        mutants: &[&Mutant],
        tests: &[TestId],
        process: Process,
    ) -> Result<Outcome, Halt> {
        self.executor.run(Trial { host, mutants, tests: Tests::Chosen(tests), process })
    }
}
