//! Runs the tests, and lets a library user replace the model builder and the executor.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, anyhow};
use greenrot_harness::config::open_project;
use greenrot_harness::language::GivenModel;
use greenrot_harness::observe::{Narrowing, observe, usual_command};
use greenrot_harness::process::{self, Ending, Launch};
use greenrot_harness::run::{Loaded, Origin};
use greenrot_harness::stacks::with_deep_stacks;

use super::Run;
use super::error::{Result, in_words};
use crate::languages::LANGUAGES;

/// Describes a project's test code in place of greenrot's own front ends.
///
/// No probe is injected then: the test command, or an [`Executor`], writes the trace.
pub trait ModelBuilder: Sync {
    /// The model of the project in this folder, in the JSON format of `docs/extending.md`.
    fn build(&self, root: &Path) -> Result<String>;
}

/// Runs the tests in place of greenrot: in a sandbox, in several steps, or with its own probe.
pub trait Executor: Sync {
    /// Runs the tests and says whether they passed. Every trace file must be complete on return.
    fn execute(&self, job: &Job) -> Result<bool>;
}

/// What an [`Executor`] is to do.
pub struct Job<'a> {
    root: &'a Path,
    launch: &'a Launch,
}

/// Runs a project's tests as `greenrot check` does, without reporting on them.
pub struct Check<'a> {
    dir: PathBuf,
    command: Vec<String>,
    model_builder: Option<&'a dyn ModelBuilder>,
    executor: Option<&'a dyn Executor>,
}

impl Job<'_> {
    /// The project's folder.
    pub fn root(&self) -> &Path {
        self.root
    }

    /// The test command, with the folder and the variables that put greenrot's probes in it.
    ///
    /// It may be run any number of times; all that it records makes up one run.
    pub fn command(&self) -> Result<Command> {
        let (program, arguments) =
            self.launch.command.split_first().ok_or("no command was given")?;
        let found = which::which_in(program, self.launch.var("PATH"), self.root);
        let mut command = Command::new(found.unwrap_or_else(|_| program.into()));
        command.args(arguments).current_dir(self.root).envs(self.launch.env.iter().cloned());
        Ok(command)
    }

    /// Where `*.jsonl` files in the format of `docs/trace-format.md` go.
    pub fn trace_folder(&self) -> &Path {
        &self.launch.folders.traces
    }
}

impl<'a> Check<'a> {
    /// A check of the project in this folder, with that project's configuration.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), command: Vec::new(), model_builder: None, executor: None }
    }

    /// Sets the test command, in place of the configured or the detected one.
    pub fn command<S: Into<String>>(self, words: impl IntoIterator<Item = S>) -> Self {
        Self { command: words.into_iter().map(Into::into).collect(), ..self }
    }

    /// Replaces the front ends.
    pub fn model_builder(self, builder: &'a dyn ModelBuilder) -> Self {
        Self { model_builder: Some(builder), ..self }
    }

    /// Replaces the way that the tests are run.
    pub fn executor(self, executor: &'a dyn Executor) -> Self {
        Self { executor: Some(executor), ..self }
    }

    /// Runs the tests, whose output goes to standard error.
    ///
    /// Returns an error if no test was observed or all were skipped. Failing tests are not an
    /// error: see [`Run::failure`].
    pub fn run(self) -> Result<Run> {
        with_deep_stacks(|| self.observe()).map(Run).map_err(in_words)
    }

    fn observe(self) -> anyhow::Result<Loaded> {
        let (project, configuration) = open_project(&self.dir)?;
        let root = &*project.root;
        let build = |builder: &dyn ModelBuilder| {
            let json = builder.build(root).map_err(|error| anyhow!(error))?;
            GivenModel::parse(&json, root)
        };
        let given = self.model_builder.map(build).transpose().context("cannot build the model")?;
        let runtimes = given.as_ref().map_or(LANGUAGES.runtimes(), |given| vec![given]);
        let mut command =
            if self.command.is_empty() { configuration.command } else { self.command };
        if command.is_empty() && (given.is_none() || self.executor.is_none()) {
            command = usual_command(&project, &LANGUAGES.runtimes())?;
        }
        let execute = |launch: &Launch| {
            let Some(executor) = self.executor else {
                return process::run(launch, root, process::Output::ToStderr);
            };
            let passed = executor.execute(&Job { root, launch }).map_err(|it| anyhow!(it))?;
            Ok(Ending { failure: (!passed).then(|| "failed".to_owned()), interrupted: false })
        };
        let observation = observe(&project, &command, &runtimes, Narrowing::default(), execute)?;
        let has_failed =
            observation.run.failure.is_some() && !observation.run.trace.tests.is_empty();
        let run = if has_failed { observation.run } else { observation.require_tests()? };
        let origin = Origin::of(root, &configuration.levels).dated(&run);
        let (name, version) = (origin.project.clone(), env!("CARGO_PKG_VERSION").to_owned());
        Ok(Loaded { name, version, origin, run })
    }
}
