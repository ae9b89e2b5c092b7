//! What is known of each test's behaviour without a mutant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};

use crate::survey::{HostId, TestId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It has passed several times in a row by itself.
    Steady,
    /// It fails by itself in a warm worker, as a test that depends on order does.
    NeedsTheSuite,
    /// It has both passed and failed under the same conditions.
    Flaky,
}

/// The tests that do not pass in a fresh worker, or why the suite cannot be run there at all.
pub type Baseline = Result<BTreeSet<TestId>, String>;

#[derive(Default)]
pub struct Credit {
    standings: Mutex<BTreeMap<TestId, Standing>>,
    baselines: Mutex<BTreeMap<HostId, Baseline>>,
}

impl Credit {
    pub fn of(&self, test: TestId) -> Option<Standing> {
        self.standings().get(&test).copied()
    }

    /// A test's standing can only get worse.
    pub fn note(&self, test: TestId, standing: Standing) {
        self.standings().entry(test).and_modify(|it| *it = standing.max(*it)).or_insert(standing);
    }

    pub fn runs_alone(&self, test: TestId) -> bool {
        self.of(test).is_none_or(|it| it == Standing::Steady)
    }

    pub fn is_flaky(&self, test: TestId) -> bool {
        self.of(test) == Some(Standing::Flaky)
    }

    /// The tests that a run of the whole suite leaves out, because their failure would mean nothing.
    pub fn left_out(&self, host: HostId) -> BTreeSet<TestId> {
        let flaky = self
            .standings()
            .iter()
            .filter(|(_, it)| **it == Standing::Flaky)
            .map(|(it, _)| *it)
            .collect();
        match self.baselines().get(&host) {
            Some(Ok(failing)) => &flaky | failing,
            _ => flaky,
        }
    }

    pub fn baselines(&self) -> MutexGuard<'_, BTreeMap<HostId, Baseline>> {
        self.baselines.lock().expect("no judge panics")
    }

    fn standings(&self) -> MutexGuard<'_, BTreeMap<TestId, Standing>> {
        self.standings.lock().expect("no judge panics")
    }
}
