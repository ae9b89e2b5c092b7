//! What came of one class: its suite, and the figures for the summary and the JSON report.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::api::Api;
use crate::difference::Change;
use crate::existing::Survey;
use crate::search::{Archive, Goal};
use crate::settings::{Criterion, Settings};
use crate::source::TestMethod;
use crate::suite::contracts;
use crate::verify::Dropped;

#[derive(Serialize)]
pub struct Generated {
    pub class: String,
    /// The suite's Java source, or `None` if no test is left.
    #[serde(skip)]
    pub source: Option<String>,
    pub tests: usize,
    pub tests_changing_static_state: usize,
    /// Whether the suite undoes those changes after each test.
    pub restores_static_state: bool,
    /// The tests in which two objects are equal, but their hash codes are not.
    pub tests_with_equal_objects_of_unequal_hash: Vec<String>,
    /// The changes of behaviour, if the class was compared with an earlier version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    pub dropped: Dropped,
    pub goals: Vec<Coverage>,
    /// `None` unless the tests were chosen by mutants.
    pub mutants: Option<Mutants>,
    pub existing_tests: Option<Survey>,
    pub evaluations: u64,
    pub search_seconds: f64,
    /// The time from the end of the search until the suite had passed its final check.
    pub finish_seconds: f64,
    /// The search's tests that could not be used, by cause.
    pub discarded: BTreeMap<String, u64>,
}

impl Generated {
    /// Whether no test was written because the existing ones leave no gap that a test could fill.
    pub fn has_nothing_to_add(&self) -> bool {
        self.tests + self.dropped.total() == 0
            && self.existing_tests.as_ref().is_some_and(Survey::is_conclusive)
    }
}

#[derive(Serialize)]
pub struct Mutants {
    pub total: usize,
    /// Those that the existing tests are known to miss.
    pub open: usize,
    /// The open ones that the written tests kill.
    pub killed: usize,
}

/// The coverage of the written tests, which may be lower than the search's.
#[derive(Serialize)]
pub struct Coverage {
    pub criterion: Criterion,
    pub covered: usize,
    pub total: usize,
}

pub fn coverage(
    api: &Api,
    settings: &Settings,
    archive: &Archive,
    tests: &[TestMethod],
) -> Vec<Coverage> {
    let tests: Vec<_> = tests.iter().flat_map(|test| &test.cases).collect();
    let met: BTreeSet<Goal> = tests.iter().flat_map(|test| test.candidate.goals()).collect();
    let mut all: BTreeSet<Goal> = (0..api.probes.len()).map(Goal::Probe).collect();
    all.extend(archive.entries(api).into_iter().map(|(goal, _)| goal).chain(met.iter().cloned()));
    let count = |goals: &BTreeSet<Goal>, criterion| match criterion {
        Criterion::Contract => tests.iter().filter(|test| contracts::is_about_a_law(test)).count(),
        _ => goals.iter().filter(|goal| goal.criterion(api) == Some(criterion)).count(),
    };
    let row = |criterion| Coverage {
        criterion,
        covered: count(&met, criterion),
        total: count(&all, criterion),
    };
    settings.criteria.iter().map(row).collect()
}
