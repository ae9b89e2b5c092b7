//! Carries out trials in worker processes, and ends those that take too much time or memory.

mod messages;
mod process;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use greenrot_harness::scratch::Scratch;

use crate::judge::{Executor, Failure, Halt, Outcome, Process, Tests, Trial};
use crate::sandbox::{Sandbox, machine_memory};
use crate::survey::{HostId, Survey, TestId};
use messages::{Event, Job, Request, Selected};
use process::{News, Worker};

/// A test hangs if it takes this long, plus `SLOWDOWN` times the longest that it took unmutated.
const GRACE: Duration = Duration::from_millis(1500);
const SLOWDOWN: u32 = 4;
/// The same for a test that keeps calling the mutant.
const GRACE_WHILE_SPINNING: Duration = Duration::from_millis(50);
/// How many times more grace a run gets in which a hang is unlikely, and a wrong one is costly.
const LENIENCE: u32 = 8;
/// How long a process may take to start, until it has been seen to.
const FIRST_START: Duration = Duration::from_secs(600);
const TICK: Duration = Duration::from_millis(100);
const MOST_WARM: usize = 3;
const LEAST_MEMORY: u64 = 2 << 30;

/// The workers of one thread. Only one of them runs tests at a time.
pub struct Workers<'a> {
    survey: &'a Survey,
    sandbox: &'a Sandbox,
    scratch: &'a Scratch,
    stop: &'a AtomicBool,
    most_memory: u64,
    ids: HashMap<(HostId, &'a str), TestId>,
    /// The one that was used last is at the end.
    warm: Vec<(HostId, Worker)>,
    /// The longest that each test, and each host's start, has taken. A test that runs alone pays
    /// for the set-up that it shares in the suite.
    durations: Vec<Duration>,
    starts: HashMap<HostId, Duration>,
    /// The hosts that have never started, and how they failed.
    broken: HashMap<HostId, Vec<Failure>>,
}

enum Ending {
    Ready { failed: bool },
    Exited,
    Hung,
}

impl<'a> Workers<'a> {
    pub fn new(
        survey: &'a Survey,
        sandbox: &'a Sandbox,
        scratch: &'a Scratch,
        jobs: usize,
        stop: &'a AtomicBool,
    ) -> Self {
        Self {
            survey,
            sandbox,
            scratch,
            stop,
            most_memory: (machine_memory() / (2 * jobs as u64)).max(LEAST_MEMORY),
            ids: survey
                .tests
                .iter()
                .enumerate()
                .map(|(id, it)| ((it.host, &*it.key), id))
                .collect(),
            warm: Vec::new(),
            durations: survey.tests.iter().map(|it| it.duration).collect(),
            starts: HashMap::new(),
            broken: HashMap::new(),
        }
    }

    /// Gives a worker that waits for a job, unless it fails to start.
    fn worker_for(&mut self, trial: Trial, outcome: &mut Outcome) -> Result<Option<Worker>, Halt> {
        let is_fresh = trial.process == Process::Fresh;
        if let Some(position) = self.warm.iter().position(|it| it.0 == trial.host && !is_fresh) {
            return Ok(Some(self.warm.remove(position).1));
        }
        if is_fresh && !trial.mutants.is_empty() && !self.starts.contains_key(&trial.host) {
            // A mutant may hang while the code loads, so learn how long that takes without one.
            self.run_once(Trial {
                mutants: &[],
                tests: Tests::Chosen(&[]),
                process: Process::Warm,
                ..trial
            })?;
        }
        if let Some(failures) = self.broken.get(&trial.host) {
            outcome.failures.clone_from(failures);
            return Ok(None);
        }
        let mutants = if is_fresh { trial.mutants } else { &[] };
        let mut worker =
            Worker::start(&self.survey.hosts[trial.host], mutants, self.sandbox, self.scratch)?;
        let known = self.starts.get(&trial.host).filter(|_| !mutants.is_empty());
        let (begun, limit) =
            (Instant::now(), known.map_or(FIRST_START, |it| GRACE * 2 + *it * SLOWDOWN));
        let ending = self.follow(&mut worker, trial, limit, outcome)?;
        if let Ending::Ready { failed: false } = ending {
            self.starts.entry(trial.host).or_insert(begun.elapsed());
            return Ok(Some(worker));
        }
        if mutants.is_empty() && !self.starts.contains_key(&trial.host) {
            self.broken.insert(trial.host, outcome.failures.clone());
        }
        outcome.reached.extend(worker.take_reached()?);
        Ok(None)
    }

    fn job(&self, trial: Trial) -> Job<'a> {
        let key = |test: &TestId| &*self.survey.tests[*test].key;
        let selected = |test: TestId| {
            let spin = GRACE_WHILE_SPINNING * lenience(trial) + self.durations[test] * SLOWDOWN;
            Selected { key: key(&test), spin_millis: spin.as_millis() }
        };
        let (tests, all_but) = match trial.tests {
            Tests::Chosen(tests) => (tests.iter().copied().map(selected).collect(), None),
            Tests::AllBut(left_out) => {
                let tests = self.survey.tests_in(trial.host).filter(|it| !left_out.contains(it));
                (tests.map(selected).collect(), Some(left_out.iter().map(key).collect()))
            }
        };
        let stop_at_failure = all_but.is_none() || !trial.mutants.is_empty();
        Job { tests, all_but, stop_at_failure, last: trial.process == Process::Fresh }
    }

    /// Notes the worker's events until it is ready. `limit` is for the time before the first test.
    fn follow(
        &mut self,
        worker: &mut Worker,
        trial: Trial,
        mut limit: Duration,
        outcome: &mut Outcome,
    ) -> Result<Ending, Halt> {
        let (mut since, mut running, mut measured) = (Instant::now(), None, Instant::now());
        let (between_tests, failure) =
            (limit, |test| Failure { test, hung: false, last_words: String::new() });
        let ending = loop {
            if self.stop.load(Ordering::SeqCst) {
                return Err(Halt::Interrupted);
            }
            let id = |key: String| self.ids.get(&(trial.host, &*key)).copied();
            match worker.listen(TICK)? {
                News::Event(Event::Ready { failed }) => break Ending::Ready { failed },
                News::Exited => break Ending::Exited,
                News::Event(Event::Began { key }) => {
                    (since, running) = (Instant::now(), id(key));
                    limit = running.map_or(between_tests, |it| {
                        GRACE * lenience(trial) + self.durations[it] * SLOWDOWN
                    });
                }
                News::Event(Event::Passed { key }) => {
                    let test = id(key);
                    if let (Some(test), []) = (test, trial.mutants) {
                        self.durations[test] = self.durations[test].max(since.elapsed());
                    }
                    outcome.passed.extend(test);
                    (since, running, limit) = (Instant::now(), None, between_tests);
                }
                News::Event(Event::Failed { key }) => {
                    outcome.failures.push(failure(id(key)));
                    (since, running, limit) = (Instant::now(), None, between_tests);
                }
                News::Nothing if since.elapsed() > limit => break Ending::Hung,
                News::Nothing if since.max(measured).elapsed() >= TICK => {
                    measured = Instant::now();
                    if worker.memory() > self.most_memory {
                        break Ending::Hung;
                    }
                }
                News::Nothing => {}
            }
        };
        if !matches!(ending, Ending::Ready { failed: false })
            && (running.is_some() || outcome.failures.is_empty())
        {
            let hung = matches!(ending, Ending::Hung);
            outcome.failures.push(Failure { test: running, hung, last_words: worker.last_words() });
        }
        Ok(ending)
    }

    fn run_once(&mut self, trial: Trial) -> Result<Outcome, Halt> {
        let mut outcome = Outcome::default();
        let Some(mut worker) = self.worker_for(trial, &mut outcome)? else { return Ok(outcome) };
        worker.switch_on(trial.mutants)?;
        worker.send(&Request::Run(self.job(trial)))?;
        // Set-up that many tests share may lie between two tests, and was not timed.
        let limit =
            GRACE * LENIENCE + self.survey.duration_of(self.survey.tests_in(trial.host)) * SLOWDOWN;
        let mut ending = self.follow(&mut worker, trial, limit, &mut outcome)?;
        if let (Ending::Hung, Process::Warm) = (&ending, trial.process) {
            worker.send(&Request::Stop)?;
            ending = self.follow(&mut worker, trial, GRACE, &mut Outcome::default())?;
        }
        outcome.reached.extend(worker.take_reached()?);
        if let (Ending::Ready { .. }, Process::Warm) = (ending, trial.process) {
            self.warm.push((trial.host, worker));
            self.warm.drain(..self.warm.len().saturating_sub(MOST_WARM));
        }
        Ok(outcome)
    }
}

impl Executor for Workers<'_> {
    /// A test hangs only if it needs far more time than the same test needs now, without the mutant.
    fn run(&mut self, trial: Trial) -> Result<Outcome, Halt> {
        let outcome = self.run_once(trial)?;
        let hung = outcome
            .failures
            .iter()
            .find(|it| it.hung && lenience(trial) == 1)
            .and_then(|it| it.test);
        let Some(test) = hung else { return Ok(outcome) };
        let allowed = GRACE + self.durations[test] * SLOWDOWN;
        self.run_once(Trial { mutants: &[], tests: Tests::Chosen(&[test]), ..trial })?;
        if self.durations[test] * 2 > allowed { self.run(trial) } else { Ok(outcome) }
    }

    fn discard(&mut self, host: HostId) {
        self.warm.retain(|it| it.0 != host);
    }
}

fn lenience(trial: Trial) -> u32 {
    if trial.mutants.is_empty() || matches!(trial.tests, Tests::AllBut(_)) { LENIENCE } else { 1 }
}
