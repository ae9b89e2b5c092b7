//! Runs a project's test command once, with the probes in it.

mod blind_spots;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::lang::{LANGUAGES, Language};
use crate::model::Model;
use crate::process::{self, Ending, Folders, Launch, Output, Rerun};
use crate::project::Project;
use crate::run::{Run, StateFolder};
use crate::trace;
use crate::verdict::MissingTests;

pub struct Observation {
    pub run: Run,
    /// Someone stopped the command, or asked greenrot to stop while it ran.
    pub interrupted: bool,
    /// What each language takes for the likely cause, should no test have been observed.
    silence: Vec<String>,
}

/// The command that the project's maintainers most likely run.
pub fn usual_command(project: &Project) -> Result<Vec<String>> {
    // A build file at the root says more than a test file somewhere below it, so Python is last.
    LANGUAGES.iter().rev().find_map(|language| language.usual_command(project)).with_context(|| {
        format!(
            "found no tests in `{}`; if there are some, name their command: greenrot check -- COMMAND",
            project.root.display()
        )
    })
}

pub fn observe(project: &Project, command: &[String], output: Output) -> Result<Observation> {
    observe_with(project, command, LANGUAGES, None, |launch, _| {
        process::run(launch, &project.root, output)
    })
}

/// The same with other front ends, or with another way to execute the command.
///
/// `rerun`: what `greenrot fix` wants of a run after its edits.
pub fn observe_with(
    project: &Project,
    command: &[String],
    languages: &[&dyn Language],
    rerun: Option<&Rerun>,
    execute: impl FnOnce(&Launch, &Folders) -> Result<Ending>,
) -> Result<Observation> {
    let scratch = tempfile::Builder::new().prefix("greenrot-").tempdir();
    let scratch = scratch.context("cannot make a temporary folder for the trace")?;
    let _heir = process::Heir::removing(scratch.path());
    let folders = folders(project, dunce::canonicalize(scratch.path())?)?;
    let mut launch = Launch {
        command: command.iter().map(Into::into).collect(),
        env: Vec::new(),
        rerun: rerun.cloned(),
    };
    let claimed = languages.iter().any(|language| language.claims(command));
    let languages = languages.iter().filter(|language| !claimed || language.claims(command));
    let prepared: Vec<_> = languages
        .map(|language| {
            let prepared = language.prepare(project, claimed, &folders, &mut launch)?;
            if let (Some(fixer), Some(rerun)) = (language.fixer(), rerun) {
                fixer.narrow(rerun, &folders, &mut launch)?;
            }
            Ok(prepared)
        })
        .collect::<Result<_>>()?;

    let ending = execute(&launch, &folders)?;

    let mut model = Model::default();
    let (mut silence, mut unprobed) = (Vec::new(), Vec::new());
    for language in prepared {
        let finished = language.finish()?;
        if claimed || !finished.model.files.is_empty() {
            silence.push(finished.silence);
        }
        model.append(finished.model);
        unprobed.extend(finished.unprobed);
    }
    let mut trace = trace::read_folder(&folders.traces, &model)?;
    // A failure that no test accounts for, such as a worker's death, may have kept tests out.
    let is_red = |test: &trace::Test| test.outcome() == trace::Outcome::Failed;
    let broke = ending.failure.is_some() && !trace.tests.iter().any(is_red);
    trace.partial |= ending.interrupted || broke;
    let mut run = Run { command: command.to_vec(), failure: ending.failure, model, trace };
    run.hide_secrets();
    blind_spots::add_unprobed(&mut run, unprobed);
    blind_spots::settle(&mut run, project);
    Ok(Observation { run, interrupted: ending.interrupted, silence })
}

impl Run {
    /// Only tests that pass are judged, so a run without one says nothing about the suite.
    pub fn require_a_pass(&self) -> Result<()> {
        let tests = &self.trace.tests;
        if tests.iter().any(trace::Test::is_green) || self.is_a_red_part() {
            return Ok(());
        }
        ensure!(!tests.is_empty(), "no test ran, so there is nothing to judge");
        let outcomes = trace::Outcome::ALL.into_iter().filter_map(|outcome| {
            let number = tests.iter().filter(|test| test.outcome() == outcome).count();
            (number > 0).then(|| format!("{number} {}", outcome.word()))
        });
        let outcomes = outcomes.collect::<Vec<_>>().join(", ");
        bail!("no test passed, so there is nothing to judge ({outcomes})")
    }

    /// A shard or a single test that fails is an ordinary red run, which merging needs.
    fn is_a_red_part(&self) -> bool {
        self.failure.is_some()
            && self.trace.tests.iter().any(|test| test.outcome() == trace::Outcome::Failed)
            && !MissingTests::of(&self.model, &self.trace).left_out.is_empty()
    }
}

impl Observation {
    /// The run, unless it says nothing: silence must never pass for a clean report.
    pub fn require_tests(self) -> Result<Run> {
        let Self { run, silence, .. } = self;
        let tests = &run.trace.tests;
        if !tests.is_empty() {
            run.require_a_pass()?;
        }
        let is_watched = |it: &trace::Test| !it.bodies.is_empty() || !it.hits.is_empty();
        let mut green = tests.iter().filter(|it| it.is_green()).peekable();
        if (green.peek().is_none() && !tests.is_empty()) || green.any(is_watched) {
            return Ok(run);
        }
        let command = process::display(&run.command);
        let mut message = match (&run.failure, tests.len()) {
            (Some(failure), 0) => format!("no test was observed: `{command}` {failure}"),
            (None, 0) => format!("no test was observed: `{command}` ran none that a probe saw"),
            (_, count) => format!(
                "no test was observed: `{command}` ran {count}, but no probe watched the code of \
                 one that passed"
            ),
        };
        let problems =
            run.model.files.iter().filter_map(|it| Some((&it.path, it.problem.as_ref()?)));
        let blind =
            run.trace.unobserved.iter().filter_map(|(cause, it)| Some((it.first()?, cause)));
        for (subject, cause) in problems.chain(blind).take(5) {
            message += &format!("\n  {subject}: {cause}");
        }
        if silence.is_empty() {
            message += "\n  greenrot found no test code in the project";
        }
        for cause in silence.iter().filter(|cause| !cause.is_empty()) {
            message += &format!("\n  {cause}");
        }
        bail!(message)
    }
}

fn folders(project: &Project, scratch: PathBuf) -> Result<Folders> {
    let state = StateFolder::of(&project.root);
    // A read-only checkout is checked all the same, with a cache that lasts for one run.
    let cache = state.create().map_or_else(|_| scratch.join("cache"), |()| state.cache());
    let folders = Folders { traces: scratch.join("traces"), cache, scratch };
    for folder in [&folders.traces, &folders.cache] {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
    }
    Ok(folders)
}
