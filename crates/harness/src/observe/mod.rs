//! Runs a project's test command once, with the probes in it.

mod blind_spots;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use greenrot_core::model::Model;
use greenrot_core::trace::record::Record;
use greenrot_core::trace::{self, ProcessTrace, Scope, Subset, Trace, combine};
use greenrot_core::verdict::MissingTests;
use itertools::Itertools;
use rayon::prelude::*;

use crate::files::read_at_most;
use crate::language::Runtime;
use crate::process::{self, Ending, Launch, Selection};
use crate::project::Project;
use crate::run::Run;
use crate::scratch::Scratch;

const LARGEST_TRACE_MIB: u64 = 2048;

pub struct Observation {
    pub run: Run,
    /// Someone stopped the command, or asked greenrot to stop while it ran.
    pub interrupted: bool,
    /// Each language's likely cause, which is shown if no test was observed.
    hints: Vec<String>,
}

/// Which tests to run. By default, all that the command has.
#[derive(Default, Clone, Copy)]
pub struct Narrowing<'a> {
    /// The tests that the run is about.
    pub subset: Option<&'a Subset>,
    /// Those among them that `fix` has to rerun.
    pub selection: Option<&'a Selection>,
}

/// The command that the project's maintainers most likely run. The last runtime that has one wins.
pub fn usual_command(project: &Project, runtimes: &[&dyn Runtime]) -> Result<Vec<String>> {
    runtimes.iter().rev().find_map(|runtime| runtime.usual_command(project)).with_context(|| {
        format!(
            "found no tests in `{}`; if there are some, name their command: greenrot check -- COMMAND",
            project.root.display()
        )
    })
}

/// Attaches the runtimes to the command, runs it with `execute`, and reads the trace.
pub fn observe(
    project: &Project,
    command: &[String],
    runtimes: &[&dyn Runtime],
    Narrowing { subset, selection }: Narrowing,
    execute: impl FnOnce(&Launch) -> Result<Ending>,
) -> Result<Observation> {
    let scratch = Scratch::new()?;
    let mut launch = Launch::new(project, command, runtimes, &scratch)?;
    (launch.subset, launch.selection) = (subset.cloned(), selection.cloned());
    let claimed = launch.claimed;
    let runtimes = runtimes.iter().filter(|runtime| !claimed || runtime.claims(command));
    let attached: Vec<_> =
        runtimes.map(|it| it.attach(project, &mut launch)).collect::<Result<_, _>>()?;
    let ending = execute(&launch)?;

    let (mut model, mut records, mut unprobed, mut hints) =
        <(Model, Vec<_>, Vec<_>, Vec<_>)>::default();
    for finish in attached {
        let finished = finish()?;
        hints.extend((claimed || !finished.model.files.is_empty()).then_some(finished.hint));
        model.append(finished.model);
        records.extend(finished.records);
        unprobed.extend(finished.unprobed);
    }
    let mut trace = read_traces(&launch.folders.traces, records, &model)?;
    // If the command failed but no test did, as when a worker dies, some tests may not have run.
    let is_red = |test: &trace::Test| test.outcome() == trace::Outcome::Failed;
    let broke = ending.failure.is_some() && !trace.tests.iter().any(is_red);
    trace.partial |= ending.interrupted || broke;
    trace.scope = launch.subset.map_or(Scope::Suite, Scope::Subset);
    let mut run = Run { command: command.to_vec(), failure: ending.failure, model, trace };
    run.hide_secrets();
    blind_spots::add_unprobed(&mut run, unprobed);
    blind_spots::settle(&mut run, project);
    Ok(Observation { run, interrupted: ending.interrupted, hints })
}

fn read_traces(folder: &Path, records: Vec<Record>, model: &Model) -> Result<Trace> {
    let entries = std::fs::read_dir(folder).context("cannot list the run's trace files")?;
    let mut paths: Vec<_> = entries.map_ok(|entry| entry.path()).collect::<Result<_, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    let positions = model.positions();
    let read = |path: &PathBuf| {
        let read =
            || ProcessTrace::read(&read_at_most(path, LARGEST_TRACE_MIB)?, model, &positions);
        read().with_context(|| format!("cannot read `{}`", path.display()))
    };
    let mut processes = paths.par_iter().map(read).collect::<Result<Vec<_>>>()?;
    processes.push(ProcessTrace::of_records(records, model)?);
    Ok(combine(processes))
}

impl Run {
    /// Only tests that pass are judged, so a run without one says nothing about the suite.
    pub fn require_a_pass(&self) -> Result<()> {
        let tests = &self.trace.tests;
        // `mutate --since` runs no test if nothing has changed.
        if tests.iter().any(trace::Test::is_green)
            || self.trace.mutation.is_some()
            || self.is_a_red_part()
            || self.has_nothing_to_run()
        {
            return Ok(());
        }
        ensure!(!tests.is_empty(), "no test ran, so there is nothing to judge");
        let outcomes = trace::outcomes(tests);
        bail!("no test passed, so there is nothing to judge ({outcomes})")
    }

    /// Whether the changes touch no test, or only tests that the runner skips or passes over.
    fn has_nothing_to_run(&self) -> bool {
        self.trace.scope.subset().is_some_and(|subset| {
            let has_looked = !self.trace.tests.is_empty() || self.has_loaded_all_of(subset);
            subset.files.is_empty() || (self.failure.is_none() && has_looked)
        })
    }

    fn has_loaded_all_of(&self, subset: &Subset) -> bool {
        let loaded = self.trace.watched.keys().map(|file| &self.model.files[*file as usize].path);
        loaded.filter(|path| subset.files.contains(*path)).count() == subset.files.len()
    }

    /// Whether a narrowed command ran no test, and did not show why. It may not include the chosen
    /// tests, or no probe may have got into it.
    pub fn is_inconclusive(&self) -> bool {
        self.trace.scope.subset().is_some()
            && self.trace.tests.is_empty()
            && self.failure.is_none()
            && !self.has_nothing_to_run()
    }

    /// Whether only a part of the suite ran, and failed. Such a shard is kept for merging.
    fn is_a_red_part(&self) -> bool {
        self.failure.is_some()
            && self.trace.tests.iter().any(|test| test.outcome() == trace::Outcome::Failed)
            && !MissingTests::of(&self.model, &self.trace).left_out.is_empty()
    }
}

impl Observation {
    /// Fails if no test was observed, because such a run must never look like a clean report.
    pub fn require_tests(self) -> Result<Run> {
        let Self { run, hints, .. } = self;
        let tests = &run.trace.tests;
        if tests.is_empty() && run.has_nothing_to_run() {
            return Ok(run);
        } else if !tests.is_empty() {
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
        if hints.is_empty() {
            message += "\n  greenrot found no test code in the project";
        }
        for cause in hints.iter().filter(|cause| !cause.is_empty()) {
            message += &format!("\n  {cause}");
        }
        bail!(message)
    }
}
