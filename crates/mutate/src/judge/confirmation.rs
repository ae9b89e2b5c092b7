//! Runs the whole suite in a fresh process for the mutants that survived the screening.
//!
//! Mutants share such a run if no test reaches two of them, so that one cannot hide another. One
//! whose effect is known to outlive a test gets its own. A run that fails is split up until the
//! mutant that causes the failure is alone.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::credit::{Baseline, Standing};
use super::screening::Screening;
use super::{Board, Failure, Fate, Halt, Judge, Mutant, Outcome, Process, Tests, Trial};
use crate::survey::{HostId, TestId};

/// How often the baseline is run while further tests fail in it.
const BASELINE_RUNS: usize = 5;
/// How often a test that may be flaky must fail with the mutant, and pass without it.
const TURNS_FOR_A_DOUBTFUL_TEST: usize = 3;

#[derive(Default)]
struct Group {
    members: Vec<usize>,
    tests: BTreeSet<TestId>,
    has_hidden: bool,
}

impl Board<'_> {
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let tests_of = |mutant: usize| &self.survey.reach[self.mutants[mutant].function].tests;
        let fates = self.fates().clone().into_iter().enumerate();
        let survivors = fates.clone().filter_map(|(mutant, fate)| match fate {
            Fate::Unconfirmed { hidden } => Some((mutant, hidden)),
            _ => None,
        });
        let killed = fates.filter(|(_, fate)| matches!(fate, Fate::Killed(_)));
        let cleared: BTreeSet<_> = killed.map(|(it, _)| self.mutants[it].function).collect();
        let is_cleared = |mutant: usize| cleared.contains(&self.mutants[mutant].function);
        let mut groups: Vec<Group> = Vec::new();
        for (mutant, hidden) in
            survivors.sorted_by_key(|(it, _)| (is_cleared(*it), Reverse(tests_of(*it).len())))
        {
            let fits = |group: &Group| {
                !hidden && !group.has_hidden && group.tests.is_disjoint(tests_of(mutant))
            };
            let position = groups.iter().position(fits).unwrap_or(groups.len());
            // A function with a killed mutant is accused of nothing, and is not worth a run of its own.
            let all_were_heard = || tests_of(mutant).iter().all(|it| self.credit.runs_alone(*it));
            if position == groups.len() && is_cleared(mutant) && !hidden && all_were_heard() {
                self.settle(mutant, Fate::Survived);
                continue;
            }
            groups.resize_with(groups.len().max(position + 1), Group::default);
            let group = &mut groups[position];
            group.members.push(mutant);
            group.tests.extend(tests_of(mutant));
            group.has_hidden |= hidden;
        }
        groups.into_iter().map(|group| group.members).collect()
    }
}

impl Judge<'_> {
    pub(super) fn confirm(&mut self, group: &[usize]) -> Result<(), Halt> {
        let board = self.board;
        let mutants = group.iter().map(|it| &board.mutants[*it]).collect_vec();
        let hosts: BTreeSet<_> =
            mutants.iter().flat_map(|it| board.survey.hosts_of(it.function)).collect();
        let (mut reached, mut unheard) = (BTreeSet::new(), BTreeSet::new());
        for host in hosts {
            let left_out_before = board.credit.left_out(host);
            let outcome = self.run_suite(host, &mutants)?;
            let passed: BTreeSet<_> = outcome.passed.into_iter().collect();
            let missing =
                board.survey.tests_in(host).filter(|it| !passed.contains(it)).collect_vec();
            if let Some(Failure { test: Some(test), .. }) = outcome.failures.first()
                && let [only] = *group
                && self.kill_with_one_test(only, *test)?
            {
                return Ok(());
            }
            if !missing.is_empty() || !outcome.failures.is_empty() {
                if let Err(why) = self.baseline(host)? {
                    group.iter().for_each(|it| board.settle(*it, Fate::Unknown(why.clone())));
                    return Ok(());
                } else if let Some(failure) = outcome.failures.first() {
                    return self.find_the_cause(group, host, failure, &left_out_before);
                }
                // Any other test is missing because a mutant made it skip, which fails nothing.
                let left_out = board.credit.left_out(host);
                unheard.extend(missing.into_iter().filter(|it| left_out.contains(it)));
            }
            reached.extend(outcome.reached);
        }
        for (&position, mutant) in group.iter().zip(mutants) {
            let was_reached = reached.contains(&mutant.function);
            if was_reached || group.len() == 1 {
                let fate = self.fate_of_survivor(position, was_reached, &unheard)?;
                board.settle(position, fate);
            } else {
                self.confirm(&[position])?;
            }
        }
        Ok(())
    }

    /// A test that depends on what was loaded often fails by itself too, which is far quicker to show.
    fn kill_with_one_test(&mut self, mutant: usize, test: TestId) -> Result<bool, Halt> {
        let board = self.board;
        let is_hidden = board.fates()[mutant] == Fate::Unconfirmed { hidden: true };
        if !is_hidden || !board.credit.runs_alone(test) {
            return Ok(false);
        }
        let host = board.survey.tests[test].host;
        let screening = self.try_tests(host, &board.mutants[mutant], vec![test], Process::Fresh)?;
        let Screening::Killed(killer) = screening else { return Ok(false) };
        board.settle(mutant, Fate::Killed(killer));
        Ok(true)
    }

    fn find_the_cause(
        &mut self,
        group: &[usize],
        host: HostId,
        failure: &Failure,
        left_out: &BTreeSet<TestId>,
    ) -> Result<(), Halt> {
        let board = self.board;
        // A run says nothing about a suite that has lost tests since.
        let is_outdated = || board.credit.left_out(host) != *left_out;
        if is_outdated() {
            return self.confirm(group);
        }
        if let [only] = *group {
            return match failure.test {
                _ if self.always_fails(&board.mutants[only], host, failure)? => {
                    board.settle(only, Fate::Killed(failure.test));
                    Ok(())
                }
                _ if is_outdated() => self.confirm(group),
                Some(test) if !left_out.contains(&test) => {
                    board.credit.note(test, Standing::Flaky);
                    self.confirm(group)
                }
                _ => {
                    board.settle(
                        only,
                        Fate::Unknown("the test process fails only now and then".to_owned()),
                    );
                    Ok(())
                }
            };
        }
        let is_suspect = |mutant: &usize| {
            let tests = &board.survey.reach[board.mutants[*mutant].function].tests;
            failure.test.is_some_and(|test| tests.contains(&test))
        };
        let mut group = group.to_vec();
        group.sort_by_key(|it| !is_suspect(it));
        let (first, rest) = group.split_at(if is_suspect(&group[0]) { 1 } else { group.len() / 2 });
        self.confirm(first)?;
        self.confirm(rest)
    }

    /// Whether the failure comes again with the mutant, and never without it.
    fn always_fails(
        &mut self,
        mutant: &Mutant,
        host: HostId,
        failure: &Failure,
    ) -> Result<bool, Halt> {
        let is_steady = match failure.test {
            Some(test) => self.board.credit.runs_alone(test) && self.passes(test, false)?,
            None => true,
        };
        let (failures, passes) =
            if is_steady { (1, 0) } else { (TURNS_FOR_A_DOUBTFUL_TEST, TURNS_FOR_A_DOUBTFUL_TEST) };
        // The two kinds of run do not take turns, because a flaky test may do so too.
        for _ in 0..failures {
            if self.run_suite(host, &[mutant])?.failures.is_empty() {
                return Ok(false);
            }
        }
        for _ in 0..passes {
            if self.run_suite(host, &[])?.failures.iter().any(|it| it.test == failure.test) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Learns which tests fail in a fresh worker with nothing replaced. Most runs never need to know.
    fn baseline(&mut self, host: HostId) -> Result<Baseline, Halt> {
        let board = self.board;
        // Holding the lock makes the other threads wait for this result.
        let mut known = board.credit.baselines();
        if let Some(baseline) = known.get(&host) {
            return Ok(baseline.clone());
        }
        let mut failing = BTreeSet::new();
        let mut baseline =
            Err("the tests keep failing in the sandbox, with nothing replaced".to_owned());
        for _ in 0..BASELINE_RUNS {
            let tests = Tests::AllBut(&failing);
            let outcome =
                self.executor.run(Trial { host, mutants: &[], tests, process: Process::Fresh })?;
            if let Some(Failure { last_words, .. }) =
                outcome.failures.iter().find(|it| it.test.is_none())
            {
                baseline = Err(format!(
                    "the test process fails in the sandbox, with nothing replaced: {last_words}"
                ));
                break;
            } else if outcome.failures.is_empty() {
                let passed: BTreeSet<_> = outcome.passed.into_iter().collect();
                baseline =
                    Ok(board.survey.tests_in(host).filter(|it| !passed.contains(it)).collect());
                break;
            }
            failing.extend(outcome.failures.iter().filter_map(|it| it.test));
        }
        known.insert(host, baseline.clone());
        Ok(baseline)
    }

    fn run_suite(&mut self, host: HostId, mutants: &[&Mutant]) -> Result<Outcome, Halt> {
        let tests = Tests::AllBut(&self.board.credit.left_out(host));
        self.executor.run(Trial { host, mutants, tests, process: Process::Fresh })
    }
}
