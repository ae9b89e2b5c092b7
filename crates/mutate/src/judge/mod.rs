//! Decides for each mutant whether the tests notice it.
//!
//! `screening` runs only the tests that reach the function, which kills most mutants. `confirmation`
//! runs the whole suite in a fresh process for the rest. A failure counts only if the same test
//! passes without the mutant, and `credit` remembers which tests do.

mod confirmation;
mod credit;
mod hearing;
mod screening;
mod trial;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use crate::ranking::Rankings;
use crate::survey::{Survey, TestId};
use credit::Credit;
pub use trial::{Executor, Failure, Halt, Mutant, Outcome, Process, Tests, Trial};

/// Survivors are confirmed in rounds, so that a long run that is cut short has findings to show.
const SHORTEST_ROUND: Duration = Duration::from_secs(60);
const SUITES_IN_A_ROUND: u32 = 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    Untried,
    /// The test is `None` if the code could not even be loaded.
    Killed(Option<TestId>),
    /// It has survived the screening. `hidden` says that the function runs while the code loads, or
    /// that its result is kept, so tests that never call it may depend on it.
    Unconfirmed {
        hidden: bool,
    },
    Survived,
    Unknown(String),
}

impl Fate {
    pub fn noticed(&self) -> Option<bool> {
        match self {
            Self::Killed(_) => Some(true),
            Self::Survived => Some(false),
            _ => None,
        }
    }

    pub fn doubt(&self) -> Option<String> {
        match self {
            Self::Unknown(why) => Some(why.clone()),
            _ => self
                .noticed()
                .is_none()
                .then(|| "the run was interrupted before it was judged".to_owned()),
        }
    }
}

pub struct Results {
    /// One for each mutant.
    pub fates: Vec<Fate>,
    /// The tests that turned out to be flaky, or to fail in the sandbox.
    pub left_out: Vec<TestId>,
    pub was_interrupted: bool,
}

/// What the threads share.
struct Board<'a> {
    mutants: &'a [Mutant],
    survey: &'a Survey,
    rankings: &'a Rankings,
    credit: Credit,
    fates: Mutex<Vec<Fate>>,
    advance: &'a (dyn Fn() + Sync),
}

/// One thread's means of judging.
struct Judge<'a> {
    board: &'a Board<'a>,
    executor: &'a mut dyn Executor,
}

/// Judges the mutants, with a thread for each executor. `advance` is called as each is settled.
pub fn judge_all(
    mutants: &[Mutant],
    survey: &Survey,
    rankings: &Rankings,
    mut executors: Vec<impl Executor>,
    advance: &(dyn Fn() + Sync),
) -> Result<Results> {
    let fates = Mutex::new(vec![Fate::Untried; mutants.len()]);
    let board = Board { mutants, survey, rankings, credit: Credit::default(), fates, advance };
    match board.judge_in_rounds(&mut executors) {
        Err(Halt::Error(error)) => Err(error),
        ending => {
            let left_out = (0..survey.hosts.len()).flat_map(|host| board.credit.left_out(host));
            let left_out = left_out.collect();
            Ok(Results { fates: board.fates().clone(), left_out, was_interrupted: ending.is_err() })
        }
    }
}

impl Board<'_> {
    fn judge_in_rounds(&self, executors: &mut [impl Executor]) -> Result<(), Halt> {
        let round = SHORTEST_ROUND
            .max(self.survey.duration_of(0..self.survey.tests.len()) * SUITES_IN_A_ROUND);
        loop {
            self.revoke_doubtful_kills();
            let untried = self.fates().iter().positions(|it| *it == Fate::Untried).collect_vec();
            if untried.is_empty() {
                return Ok(());
            }
            // A function's mutants go to one thread, which tries a sibling's killer first.
            let functions =
                untried.chunk_by(|a, b| self.mutants[*a].function == self.mutants[*b].function);
            let end = Instant::now() + round;
            self.share(executors, &functions.collect_vec(), |judge, siblings| {
                if Instant::now() < end { judge.screen_all(siblings) } else { Ok(()) }
            })?;
            self.share(executors, &self.groups(), |judge, group| judge.confirm(group))?;
        }
    }

    /// Has the threads work through the tasks, until all are done or one of them halts.
    fn share<T: Sync>(
        &self,
        executors: &mut [impl Executor],
        tasks: &[T],
        work: impl Fn(&mut Judge, &T) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let next = AtomicUsize::new(0);
        let work_through = |executor: &mut dyn Executor| {
            let mut judge = Judge { board: self, executor };
            let mut own = std::iter::from_fn(|| tasks.get(next.fetch_add(1, Ordering::SeqCst)));
            let result = own.try_for_each(|task| work(&mut judge, task));
            result.inspect_err(|_| next.store(tasks.len(), Ordering::SeqCst))
        };
        std::thread::scope(|scope| {
            let threads =
                executors.iter_mut().map(|it| scope.spawn(|| work_through(it))).collect_vec();
            threads.into_iter().try_for_each(|it| it.join().expect("no judge panics"))
        })
    }

    /// A test may turn out to be flaky after it has been believed.
    fn revoke_doubtful_kills(&self) {
        for fate in self.fates().iter_mut() {
            if matches!(fate, Fate::Killed(Some(test)) if self.credit.is_flaky(*test)) {
                *fate = Fate::Untried;
            }
        }
    }

    fn fates(&self) -> std::sync::MutexGuard<'_, Vec<Fate>> {
        self.fates.lock().expect("no judge panics")
    }

    fn settle(&self, mutant: usize, fate: Fate) {
        if !matches!(fate, Fate::Unconfirmed { .. }) {
            (self.advance)();
        }
        self.fates()[mutant] = fate;
    }
}

#[cfg(test)]
mod tests;
