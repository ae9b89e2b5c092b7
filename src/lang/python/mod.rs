//! Python: pytest and unittest, on CPython 3.8 and later.

mod bytecode;
mod calls;
mod cases;
mod collection;
mod command;
mod compiled;
mod conventions;
mod fix;
mod flaws;
mod layout;
mod lost;
mod lower;
mod nesting;
mod optional;
mod plan;
mod probe;
mod prune;
mod resolve;
mod retries;
mod scopes;
mod source;
mod syntax;
mod thinning;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use rayon::prelude::*;

use super::reading::Reading;
use super::{Finished, Language, Prepared};
use crate::model::{Callback, Helpers, Model};
use crate::process::{Folders, Launch};
use crate::project::Project;
use conventions::Conventions;
use layout::Layout;
use plan::PlannedFile;
use probe::Probe;
use resolve::Resolver;
use scopes::Scopes;
use thinning::{Budget, USUAL_BUDGET};

pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        command::usual(project)
    }

    fn claims(&self, command: &[String]) -> bool {
        command::is_python_tool(command)
    }

    fn fixer(&self) -> Option<&'static dyn crate::mend::Fixer> {
        Some(&fix::PythonFixer)
    }

    fn prepare(
        &self,
        project: &Project,
        claimed: bool,
        folders: &Folders,
        launch: &mut Launch,
    ) -> Result<Box<dyn Prepared>> {
        // A command that may have nothing to do with Python is left alone if no test code is found.
        let read_first = match (!claimed).then(|| read(project, USUAL_BUDGET)) {
            Some((model, plan)) if plan.is_empty() => {
                let silence = command::likely_silence(&launch.command, &plan);
                return Ok(Box::new(Finished { model, silence, ..Finished::default() }));
            }
            other => other,
        };
        command::reach_into_environment(project, launch)?;
        let probe = Probe::install(project, folders, launch, !claimed)?;
        let (root, start) = (project.root.clone(), SystemTime::now());
        let (project, folder) = (project.clone(), probe.folder.clone());
        let reading = Reading::start(&folder, move || {
            let (model, plan) = read_first.unwrap_or_else(|| read(&project, USUAL_BUDGET));
            probe.hand_over(&plan)?;
            Ok((model, plan))
        })?;
        let (command, traces) = (launch.command.clone(), folders.traces.clone());
        Ok(Box::new(Started { reading, command, traces, root, start }))
    }
}

struct Started {
    reading: Reading<(Model, Vec<PlannedFile>)>,
    command: Vec<OsString>,
    traces: PathBuf,
    root: PathBuf,
    start: SystemTime,
}

impl Prepared for Started {
    fn finish(self: Box<Self>) -> Result<Finished> {
        let Self { reading, command, traces, root, start } = *self;
        let (model, plan) = reading.wait()?;
        let mut silence = command::likely_silence(&command, &plan);
        if silence == command::PROBE_LOST && std::fs::read_dir(traces)?.next().is_some() {
            silence =
                "Python: the probe was in place; the runner's output says what it ran".to_owned();
        }
        let unprobed = bytecode::compiled_since(start, &root, &model);
        Ok(Finished { model, silence, unprobed })
    }
}

/// The project's test code, and for each file that parses, what the probe is to do to it.
fn read(project: &Project, bytes_with_trees: usize) -> (Model, Vec<PlannedFile>) {
    let conventions = Conventions::of(project);
    let layout = Layout::of(project, &conventions, &Budget::new(bytes_with_trees));
    let (files, notes): (_, Vec<lower::Notes>) = {
        let scopes: Vec<_> = layout.sources.par_iter().map(|it| Scopes::of(it.body())).collect();
        let resolver = Resolver::new(project, &conventions, &layout, &scopes);
        let lower = |file| resolver.with_whole(file, |resolver| lower::file(resolver, file));
        (0..layout.sources.len() as u32).into_par_iter().map(lower).unzip()
    };
    let mut model = Model { files };
    optional::mark_loops(&mut model, &notes.iter().map(|it| &it.arguments).collect::<Vec<_>>());
    for id in notes.iter().flat_map(|it| &it.retried) {
        model.files[id.file as usize].functions[id.index as usize].callback = Callback::MayFail;
    }
    let helpers = Helpers::of(&model);
    let plan = (model.files.par_iter_mut().zip(notes).zip(layout.sources).enumerate())
        .filter_map(|(position, ((file, notes), mut source))| {
            file.text = std::mem::take(&mut source.text);
            file.problem.is_none().then(|| {
                let anchors = prune::file(file, position as u32, notes, &helpers, &conventions);
                file.shrink_to_fit();
                PlannedFile::new(file, &source, &anchors)
            })
        })
        .collect();
    (model, plan)
}

#[cfg(test)]
mod tests;
