//! Writes Java unit tests by search, and tries suites against real faults.
//!
//! A class goes through these stages: a worker describes it (`pool`, `api`); the `search` fills an
//! archive; `minimize` makes a suite of it; the `oracle` adds assertions; `source` writes Java; and
//! `verify` compiles and runs that as a user would.

mod api;
pub mod build;
mod case;
mod channel;
pub mod classpath;
mod factory;
mod javac;
mod junit;
mod jvm;
mod literals;
mod minimize;
mod oracle;
mod pool;
mod progress;
mod search;
pub mod settings;
mod source;
pub mod trial;
mod types;
mod variation;
mod verify;
mod wire;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use self::api::Api;
pub use self::jvm::Jdk;
use self::oracle::CheckedTest;
use self::pool::Pool;
pub use self::pool::resolve;
pub use self::progress::Progress;
use self::search::{Archive, Goal};
use self::settings::{Criterion, Settings};
pub use self::source::test_file;

/// A class to test, and where its tests will run.
pub struct Subject<'a> {
    pub class: &'a str,
    pub classpath: &'a [PathBuf],
    pub folder: &'a Path,
}

#[derive(Serialize)]
pub struct Generated {
    pub class: String,
    /// None if no test is left.
    #[serde(skip)]
    pub source: Option<String>,
    pub tests: usize,
    pub tests_changing_static_state: usize,
    pub dropped: Dropped,
    pub goals: Vec<Coverage>,
    pub evaluations: u64,
    pub search_seconds: f64,
    /// The search's tests that could not be used, by cause.
    pub discarded: BTreeMap<String, u64>,
}

#[derive(Serialize, Default, Clone, Copy)]
pub struct Dropped {
    pub not_compiling: usize,
    pub unstable: usize,
}

/// Of the tests that were written, not of the search.
#[derive(Serialize)]
pub struct Coverage {
    pub criterion: Criterion,
    pub covered: usize,
    pub total: usize,
}

pub fn generate(
    jdk: &Jdk,
    subject: &Subject,
    settings: &Settings,
    progress: &Progress,
) -> Result<Generated> {
    progress.begin(subject.class);
    let generated = stages(jdk, subject, settings, progress);
    progress.end();
    generated
}

fn stages(
    jdk: &Jdk,
    subject: &Subject,
    settings: &Settings,
    progress: &Progress,
) -> Result<Generated> {
    let Settings { criteria, workers, .. } = settings;
    let (mut pool, api) =
        Pool::describe(jdk, subject.classpath, subject.class, criteria, *workers)?;
    let found = search::search(&mut pool, &api, settings, progress)?;
    progress.stage("minimizing");
    let suite = minimize::minimize(&mut pool, &api, &found.archive)?;
    let count = suite.len();
    progress.stage("choosing assertions");
    let mut tests = oracle::observe(&mut pool, &api, suite)?;
    drop(pool);
    let mut dropped = Dropped { not_compiling: 0, unstable: count - tests.len() };
    progress.stage("compiling the suite and running it five times");
    let source = verify::verify(jdk, subject, settings, &api, &mut tests, &mut dropped)?;
    let changers = tests.iter().filter(|test| test.candidate.outcome.changed_statics);
    Ok(Generated {
        class: subject.class.to_owned(),
        source,
        tests: tests.len(),
        tests_changing_static_state: changers.count(),
        dropped,
        goals: coverage(&api, settings, &found.archive, &tests),
        evaluations: found.evaluations,
        search_seconds: found.seconds,
        discarded: found.discarded,
    })
}

fn coverage(
    api: &Api,
    settings: &Settings,
    archive: &Archive,
    tests: &[CheckedTest],
) -> Vec<Coverage> {
    let met: BTreeSet<Goal> = tests.iter().flat_map(|test| test.candidate.goals()).collect();
    let mut all: BTreeSet<Goal> = (0..api.probes.len()).map(Goal::Probe).collect();
    all.extend(archive.entries(api).into_iter().map(|(goal, _)| goal).chain(met.iter().cloned()));
    let count = |goals: &BTreeSet<Goal>, criterion| {
        goals.iter().filter(|goal| goal.criterion(api) == Some(criterion)).count()
    };
    let row = |criterion| Coverage {
        criterion,
        covered: count(&met, criterion),
        total: count(&all, criterion),
    };
    settings.criteria.iter().map(row).collect()
}
