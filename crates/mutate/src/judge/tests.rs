//! Judges made-up suites, whose true verdicts are known.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Executor, Failure, Fate, Halt, Mutant, Outcome, Process, Tests, Trial, judge_all};
use crate::catalog::Number;
use crate::ranking::Rankings;
use crate::survey::{HostId, Reach, Survey, Test, TestId};

const FUNCTIONS: usize = 6;

#[derive(Debug, Default, Clone)]
struct FakeTest {
    runs: BTreeSet<Number>,
    /// It fails if one of these was replaced when it ran, in this test or in an earlier one.
    checks: BTreeSet<Number>,
    habit: Habit,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum Habit {
    #[default]
    Steady,
    FailsAlone,
    FailsEverySecondTime,
    FailsInTheSandbox,
}

#[derive(Debug, Default, Clone)]
struct FakeWorker {
    tests: Vec<FakeTest>,
    /// Replacing one of these makes every later test in the process fail.
    wreckers: BTreeSet<Number>,
    is_wrecked: bool,
    runs: Vec<usize>,
    trials_left: Option<usize>,
}

impl Executor for FakeWorker {
    fn run(&mut self, trial: Trial) -> Result<Outcome, Halt> {
        if let Some(left) = &mut self.trials_left {
            *left = left.checked_sub(1).ok_or(Halt::Interrupted)?;
        }
        self.runs.resize(self.tests.len(), 0);
        let (tests, is_alone): (Vec<TestId>, _) = match trial.tests {
            Tests::Chosen(tests) => (tests.to_vec(), true),
            Tests::AllBut(left_out) => {
                ((0..self.tests.len()).filter(|it| !left_out.contains(it)).collect(), false)
            }
        };
        let (mut outcome, is_warm) = (Outcome::default(), trial.process == Process::Warm);
        for id in tests {
            let test = &self.tests[id];
            outcome.reached.extend(
                trial.mutants.iter().map(|it| it.function).filter(|it| test.runs.contains(it)),
            );
            self.runs[id] += 1;
            let fails_anyway = match test.habit {
                Habit::Steady => false,
                Habit::FailsAlone => is_alone,
                Habit::FailsEverySecondTime => self.runs[id] % 2 == 1,
                Habit::FailsInTheSandbox => true,
            };
            if fails_anyway
                || (is_warm && self.is_wrecked)
                || outcome.reached.iter().any(|it| test.checks.contains(it))
            {
                outcome.failures.push(Failure {
                    test: Some(id),
                    hung: false,
                    last_words: String::new(),
                });
                if is_alone || !trial.mutants.is_empty() {
                    break;
                }
            } else {
                outcome.passed.push(id);
            }
        }
        self.is_wrecked |= is_warm && outcome.reached.iter().any(|it| self.wreckers.contains(it));
        Ok(outcome)
    }

    fn discard(&mut self, _: HostId) {
        self.is_wrecked = false;
    }
}

/// The fate of the one mutant of each function that some test runs.
fn judge(worker: &FakeWorker) -> Vec<(Number, Fate)> {
    let mut survey = Survey::default();
    survey.tests =
        vec![Test { duration: Duration::from_millis(1), ..Test::default() }; worker.tests.len()];
    let reach = |function| {
        let tests = (0..worker.tests.len()).filter(|it| worker.tests[*it].runs.contains(&function));
        Reach { tests: tests.collect(), ..Reach::default() }
    };
    survey.reach = (0..FUNCTIONS).map(reach).collect();
    let covered = (0..FUNCTIONS).filter(|it| survey.reach[*it].is_covered());
    let mutants: Vec<_> =
        covered.map(|function| Mutant { function, variant: 0, code: String::new() }).collect();
    let fates = judge_all(&mutants, &survey, &Rankings::default(), vec![worker.clone()], &|| ());
    mutants.iter().map(|it| it.function).zip(fates.unwrap().fates).collect()
}

fn test(runs: &[Number], checks: &[Number], habit: Habit) -> FakeTest {
    FakeTest {
        runs: runs.iter().copied().collect(),
        checks: checks.iter().copied().collect(),
        habit,
    }
}

fn noticed(tests: Vec<FakeTest>) -> Vec<Option<bool>> {
    judge(&FakeWorker { tests, ..FakeWorker::default() }).iter().map(|it| it.1.noticed()).collect()
}

#[test]
fn a_test_that_checks_a_kept_result_kills_although_it_never_runs_the_function() {
    let tests = vec![
        test(&[0], &[], Habit::Steady),
        test(&[1], &[], Habit::Steady),
        test(&[], &[0], Habit::Steady),
    ];
    assert_eq!(noticed(tests), [Some(true), Some(false)]);
}

#[test]
fn a_test_that_depends_on_order_kills_in_the_whole_suite() {
    assert_eq!(noticed(vec![test(&[0, 1], &[0], Habit::FailsAlone)]), [Some(true), Some(false)]);
}

#[test]
fn a_flaky_test_neither_kills_nor_lets_what_it_checks_be_accused() {
    assert_eq!(
        noticed(vec![test(&[0, 1], &[0], Habit::FailsEverySecondTime)]),
        [None, Some(false)]
    );
}

#[test]
fn a_test_that_fails_in_the_sandbox_leaves_only_its_own_functions_in_doubt() {
    let tests = vec![test(&[0], &[], Habit::FailsInTheSandbox), test(&[1], &[], Habit::Steady)];
    assert_eq!(noticed(tests), [None, Some(false)]);
}

fn any_worker(habits: &'static [Habit]) -> impl Strategy<Value = FakeWorker> {
    let functions = |most| prop::collection::btree_set(0..FUNCTIONS, 0..most);
    let test = (functions(4), functions(3), prop::sample::select(habits));
    let tests = prop::collection::vec(
        test.prop_map(|(runs, checks, habit)| FakeTest { runs, checks, habit }),
        1..7,
    );
    (tests, functions(3)).prop_map(|(mut tests, wreckers)| {
        // A test can check only what has run by then. An unsteady test checks only what it runs.
        let mut has_run = BTreeSet::new();
        for test in &mut tests {
            has_run.extend(&test.runs);
            test.checks =
                &test.checks & if test.habit == Habit::Steady { &has_run } else { &test.runs };
        }
        FakeWorker { tests, wreckers, ..FakeWorker::default() }
    })
}

fn is_checked(worker: &FakeWorker, function: Number) -> bool {
    worker.tests.iter().any(|test| test.checks.contains(&function))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), cases: 2000, ..Config::default() })]

    #[test]
    fn a_suite_that_is_not_flaky_gets_its_true_verdicts(worker in any_worker(&[Habit::Steady, Habit::FailsAlone])) {
        for (function, fate) in judge(&worker) {
            prop_assert_eq!(fate.noticed(), Some(is_checked(&worker, function)), "function {}", function);
        }
    }

    #[test]
    fn no_verdict_is_wrong_whatever_the_tests_do_and_wherever_the_run_is_cut(
        worker in any_worker(&[Habit::Steady, Habit::Steady, Habit::FailsAlone, Habit::FailsEverySecondTime, Habit::FailsInTheSandbox]),
        trials_left in prop::option::of(0..40_usize),
    ) {
        for (function, fate) in judge(&FakeWorker { trials_left, ..worker.clone() }) {
            prop_assert!(fate.noticed().is_none_or(|it| it == is_checked(&worker, function)), "function {}: {:?}", function, fate);
        }
    }
}
