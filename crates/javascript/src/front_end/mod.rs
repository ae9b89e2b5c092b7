//! Reads JavaScript and TypeScript into the model, and writes the text that the runners get.

mod flaws;
mod layout;
mod lost;
mod lower;
mod mocks;
mod probes;
mod statements;
mod survey;
mod suspicions;
mod symbols;
mod targets;
#[cfg(test)]
mod tests;

use greenrot_core::model::{File, Model};
use greenrot_harness::language::{FrontEnd, Symbols};
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use rayon::prelude::*;

use crate::{JavaScript, NAME};
use layout::Source;
pub use layout::is_named_like_a_test;
pub use lower::PlannedFile;
pub use statements::catches;
use survey::Survey;

pub const EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

impl FrontEnd for JavaScript {
    fn name(&self) -> &'static str {
        NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        &EXTENSIONS
    }

    fn encoding(&self, _: &Project, _: &[u8]) -> Result<Encoding, String> {
        Ok(Encoding::UTF_8)
    }

    fn read(&self, project: &Project) -> Model {
        read(project).0
    }

    fn symbols(&self, path: &str, text: &str) -> Result<Symbols, String> {
        let source = Source::of(path, Ok(text.into()));
        source.problem.map_or_else(|| Ok(symbols::of(path, &source.tree)), Err)
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["package.json"]
    }

    fn preload_options(&self) -> &'static [&'static str] {
        &[
            "setupFiles",
            "globalSetup",
            "testEnvironment",
            "--require",
            "-r ",
            "--import",
            "require:",
            "require\": [",
            "--file",
        ]
    }

    fn configures(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        name.starts_with('.')
            || name.starts_with("setupTests")
            || [".config.", ".conf.", ".setup.", ".workspace."].iter().any(|it| name.contains(it))
            || path.contains("__mocks__/")
    }
}

/// The model, and the probe's plan for each of its files.
pub fn read(project: &Project) -> (Model, Vec<PlannedFile>) {
    describe(&layout::test_code(project), &project.settings.assertions)
}

fn describe(sources: &[Source], assertions: &[String]) -> (Model, Vec<PlannedFile>) {
    let mut surveys: Vec<_> = sources.par_iter().map(|it| Survey::of(it, assertions)).collect();
    targets::link(sources, &mut surveys);
    let lower = |survey: &Survey| -> (File, PlannedFile) { lower::file(survey, &surveys) };
    let (files, plans) = surveys.par_iter().map(lower).unzip();
    (Model { files }, plans)
}
