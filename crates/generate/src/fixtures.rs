//! The stubs, sample classes and snippets that a worker proposes; see `Fixtures.java`.
//!
//! They are compiled once for the search, under the names that they will have in the written suite.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use greenrot_jvm::javac::compile;

use crate::api::Fixture;
use crate::class_names::{qualified, split_name};
use crate::sandbox::Sandbox;

/// Replaces each class name between backticks.
pub fn with_names(source: &str, mut name: impl FnMut(&str) -> String) -> String {
    let part =
        |(index, part): (usize, &str)| if index % 2 == 1 { name(part) } else { part.to_owned() };
    source.split('`').enumerate().map(part).collect()
}

/// Compiles the fixtures into `out`, and returns the ones that javac accepts.
pub fn compile_all(
    sandbox: &Sandbox,
    classpath: &[PathBuf],
    suite: &str,
    mut fixtures: Vec<Fixture>,
    out: &Path,
) -> Result<Vec<Fixture>> {
    let ((package, class), scratch) = (split_name(suite), sandbox.scratch()?);
    let file = scratch.path().join(format!("{class}.java"));
    // In the search, the worker stands in for Mockito.
    let classpath = [classpath, &[sandbox.worker_jar()]].concat();
    while !fixtures.is_empty() {
        let package =
            if package.is_empty() { String::new() } else { format!("package {package};") };
        // Write each fixture on one line, so that an error's line number identifies it.
        let lines = fixtures.iter().map(|it| with_names(&it.lines.join(" "), qualified) + "\n");
        std::fs::write(
            &file,
            format!("{package} class {class} {{\n{}}}", lines.collect::<String>()),
        )?;
        let errors = compile(&sandbox.jdk, &classpath, std::slice::from_ref(&file), out)?;
        let Some(first) = errors.first() else { break };
        let (count, mut lines) = (fixtures.len(), 2..);
        fixtures
            .retain(|_| lines.next().is_some_and(|line| errors.iter().all(|it| it.line != line)));
        ensure!(fixtures.len() < count, "no test compiles in this package: {}", first.message);
    }
    Ok(fixtures)
}
