//! Compiles a suite and runs it as a user would, and drops the tests that fail either step.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use greenrot_jvm::javac::compile;
use rayon::prelude::*;
use serde::Serialize;

use crate::api::Api;
use crate::class_names::test_file;
use crate::junit::{Ending, Results, Suite};

use crate::sandbox::Sandbox;
use crate::settings::Settings;
use crate::source::{Style, TestMethod, Written, write_suite};
use crate::subject::Subject;

/// Drops tests until the suite compiles and passes every run, and returns its source. In a
/// comparison, each test must also fail on the earlier version.
pub fn verify(
    sandbox: &Sandbox,
    subject: &Subject,
    settings: &Settings,
    api: &Api,
    style: &Style,
    tests: &mut Vec<TestMethod>,
    dropped: &mut Dropped,
) -> Result<Option<Written>> {
    let classpath = [subject.classpath, &[sandbox.junit_jar()]].concat();
    let ending =
        |run: &Results, name: &str| Some(run.get(&format!("{}#{name}", api.suite))?.ending);
    let mut shares_set_up = style.conventions.is_some();
    while !tests.is_empty() {
        let written = write_suite(api, style, tests, shares_set_up);
        let scratch = sandbox.scratch()?;
        let name = test_file(&api.suite);
        let file = scratch.path().join(name.file_name().unwrap_or_default());
        std::fs::write(&file, &written.text)?;
        let classes = scratch.folder("classes")?;
        let errors = compile(&sandbox.jdk, &classpath, &[file], &classes)?;
        let mut doomed = BTreeSet::new();
        if errors.is_empty() {
            let suite = Suite {
                sandbox,
                classes: &classes,
                classpath: subject.classpath,
                folder: subject.folder,
            };
            let mut passed: BTreeSet<_> = written.tests.iter().map(|it| it.name.clone()).collect();
            for run in repeated(&suite, settings)? {
                let failure = run.values().find(|it| it.ending != Ending::Passed);
                let message = failure.and_then(|it| it.message.lines().find(|it| !it.is_empty()));
                dropped.example = dropped.example.take().or(message.map(str::to_owned));
                passed.retain(|name| ending(&run, name) == Some(Ending::Passed));
            }
            if let Some(classpath) = subject.earlier {
                let before = Suite { classpath, ..suite }.run(settings.seed, &[])?;
                passed.retain(|name| {
                    matches!(ending(&before, name), Some(Ending::Assertion | Ending::Exception))
                });
            }
            doomed.extend((0..tests.len()).filter(|it| !passed.contains(&written.tests[*it].name)));
            if doomed.is_empty() {
                return Ok(Some(written));
            }
            dropped.unstable += doomed.len();
        } else {
            let has_error = |index: &usize| {
                errors.iter().any(|it| written.tests[*index].lines.contains(&(it.line as usize)))
            };
            let broken: Vec<usize> = (0..tests.len()).filter(has_error).collect();
            // An error outside the tests may be in their shared set-up.
            if broken.is_empty() && !std::mem::take(&mut shares_set_up) {
                bail!("the tests of `{}` do not compile: {}", subject.class, errors[0].message);
            }
            doomed.extend(
                broken.into_iter().filter(|it| std::mem::replace(&mut tests[*it].is_raw, true)),
            );
            dropped.not_compiling += doomed.len();
            dropped.example =
                dropped.example.take().or(doomed.first().map(|_| errors[0].message.clone()));
        }
        for index in doomed.into_iter().rev() {
            tests.remove(index);
        }
    }
    Ok(None)
}

/// Runs the suite several times, each in a fresh JVM and a different order.
fn repeated(suite: &Suite, settings: &Settings) -> Result<Vec<Results>> {
    let seeds: Vec<u64> = (0..settings.runs).map(|run| settings.seed.wrapping_add(run)).collect();
    let mut runs = Vec::new();
    for together in seeds.chunks(settings.workers) {
        let results = together.par_iter().map(|seed| suite.run(*seed, &[]));
        runs.extend(results.collect::<Result<Vec<_>>>()?);
    }
    Ok(runs)
}

#[derive(Serialize, Default)]
pub struct Dropped {
    pub not_compiling: usize,
    pub unstable: usize,
    pub leaving_static_state: usize,
    /// The message with which one of the tests failed its final check.
    #[serde(skip)]
    pub example: Option<String>,
}

impl Dropped {
    pub fn total(&self) -> usize {
        self.not_compiling + self.unstable + self.leaving_static_state
    }
}
