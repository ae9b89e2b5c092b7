//! Compiles a suite and runs it as a user would, and drops the tests that fail either step.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use greenrot_jvm::javac::compile;
use rayon::prelude::*;
use serde::Serialize;

use crate::api::Api;
use crate::class_names::test_file;
use crate::junit::{Ending, Results, Suite};
use crate::oracle::CheckedTest;
use crate::sandbox::Sandbox;
use crate::settings::Settings;
use crate::source::{Written, write_suite};
use crate::subject::Subject;

/// Drops tests until the suite compiles and passes every run, and returns its source. In a
/// comparison, each test must also fail on the earlier version.
pub fn verify(
    sandbox: &Sandbox,
    subject: &Subject,
    settings: &Settings,
    api: &Api,
    tests: &mut Vec<CheckedTest>,
    dropped: &mut Dropped,
) -> Result<Option<Written>> {
    // Whether a test is written with raw types, having failed to compile with generic ones.
    let mut is_raw = vec![false; tests.len()];
    let classpath = [subject.classpath, &[sandbox.junit_jar()]].concat();
    let ending =
        |run: &Results, name: &str| Some(run.get(&format!("{}#{name}", api.suite))?.ending);
    while !tests.is_empty() {
        let written = write_suite(api, settings.framework, tests, &is_raw);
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
            if broken.is_empty() {
                bail!("the tests of `{}` do not compile: {}", subject.class, errors[0].message);
            }
            doomed
                .extend(broken.into_iter().filter(|it| std::mem::replace(&mut is_raw[*it], true)));
            dropped.not_compiling += doomed.len();
        }
        for index in doomed.into_iter().rev() {
            tests.remove(index);
            is_raw.remove(index);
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

#[derive(Serialize, Default, Clone, Copy)]
pub struct Dropped {
    pub not_compiling: usize,
    pub unstable: usize,
    pub leaving_static_state: usize,
}
