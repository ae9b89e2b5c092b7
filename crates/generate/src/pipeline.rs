//! Takes one class through all the stages, from its description to a verified suite.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use crate::api::Api;
use crate::changes::Comparison;
use crate::difference::Change;
use crate::inputs::Factory;
use crate::oracle::{self, CheckedTest};
use crate::pool::Pool;
use crate::progress::Progress;
use crate::sandbox::Sandbox;
use crate::search::{self, Archive, Goal};
use crate::settings::{Criterion, Settings};
use crate::source::restored_fields;
use crate::subject::Subject;
use crate::suite::{contracts, minimize, results};
use crate::verify::{self, Dropped};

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
    pub evaluations: u64,
    pub search_seconds: f64,
    /// The search's tests that could not be used, by cause.
    pub discarded: BTreeMap<String, u64>,
}

/// The coverage of the written tests, which may be lower than the search's.
#[derive(Serialize)]
pub struct Coverage {
    pub criterion: Criterion,
    pub covered: usize,
    pub total: usize,
}

pub fn generate(
    sandbox: &Sandbox,
    subject: &Subject,
    settings: &Settings,
    progress: &Progress,
) -> Result<Generated> {
    progress.begin(subject.class);
    let generated = stages(sandbox, subject, settings, progress);
    progress.end();
    generated
}

fn stages(
    sandbox: &Sandbox,
    subject: &Subject,
    settings: &Settings,
    progress: &Progress,
) -> Result<Generated> {
    let (mut pool, api) = Pool::describe(sandbox, subject, settings)?;
    let mut factory = Factory::new(&api, subject.context, settings.seed);
    let earlier = subject.earlier.map(|classpath| pool.on_version(classpath, subject, settings));
    let mut comparison = earlier.map(|old| Comparison::new(old?, &api)).transpose()?;
    let found = search::search(&mut pool, &mut factory, comparison.as_mut(), settings, progress)?;
    progress.stage("minimizing");
    let mut dropped = Dropped::default();
    let mut tests = match comparison {
        Some(comparison) => comparison.into_tests(&mut pool, &api)?,
        None => {
            let mut suite = minimize::minimize(&mut pool, &api, &found.archive)?;
            if settings.criteria.has(Criterion::Result) {
                results::add_variants(&mut pool, &mut factory, &mut suite)?;
            }
            if settings.criteria.has(Criterion::Contract) {
                contracts::add_tests(&mut pool, &mut factory, &mut suite)?;
            }
            progress.stage("choosing assertions");
            let count = suite.len();
            let tests = oracle::observe(&mut pool, &api, suite)?;
            dropped.unstable = count - tests.len();
            tests
        }
    };
    drop(pool);
    dropped.leaving_static_state = tests.extract_if(.., |test| test.leaves_state).count();
    progress.stage("compiling the suite and running it");
    let written = verify::verify(sandbox, subject, settings, &api, &mut tests, &mut dropped)?;
    let named =
        || tests.iter().zip(written.iter().flat_map(|it| &it.tests).map(|it| it.name.clone()));
    let breaches =
        named().filter(|(test, _)| test.has_equals_with_other_hash()).map(|it| it.1).collect();
    let changes =
        named().filter_map(|(test, name)| Some(test.change.clone()?.shown_by(name))).collect();
    let changers = tests.iter().filter(|test| test.candidate.outcome.changed_statics);
    Ok(Generated {
        class: subject.class.to_owned(),
        source: written.map(|it| it.text),
        tests: tests.len(),
        tests_with_equal_objects_of_unequal_hash: breaches,
        changes: subject.earlier.and(Some(changes)),
        tests_changing_static_state: changers.count(),
        restores_static_state: !restored_fields(&tests).is_empty(),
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
