//! Python: pytest and unittest, on CPython 3.8 and later.

mod calls;
mod command;
mod compiled;
mod conventions;
mod fix;
mod flaws;
mod layout;
mod lost;
mod lower;
mod plan;
mod probe;
mod prune;
mod resolve;
mod scopes;
mod source;
mod syntax;

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use super::{Finished, Language, Prepared};
use crate::model::{Helpers, Model};
use crate::process::{Folders, Launch};
use crate::project::Project;
use conventions::Conventions;
use layout::Layout;
use plan::PlannedFile;
use resolve::Resolver;
use scopes::Scopes;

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
        let (model, plan) = read(project);
        if claimed || !plan.is_empty() {
            command::reach_into_environment(project, launch)?;
            probe::install(project, &plan, folders, launch, !claimed)?;
        }
        let silence = command::likely_silence(&launch.command, &plan);
        Ok(Box::new(Started { model, silence, traces: folders.traces.clone() }))
    }
}

struct Started {
    model: Model,
    /// What the command alone suggests, should the probe leave no trace.
    silence: String,
    traces: PathBuf,
}

impl Prepared for Started {
    fn finish(self: Box<Self>) -> Result<Finished> {
        let Self { model, mut silence, traces } = *self;
        if silence == command::PROBE_LOST && std::fs::read_dir(traces)?.next().is_some() {
            silence =
                "Python: the probe was in place; the runner's output says what it ran".to_owned();
        }
        Ok(Finished { model, silence })
    }
}

/// The project's test code, and for each file that parses, what the probe is to do to it.
fn read(project: &Project) -> (Model, Vec<PlannedFile>) {
    let conventions = Conventions::of(project);
    let layout = Layout::of(project, &conventions);
    let scopes: Vec<_> =
        layout.sources.par_iter().map(|source| Scopes::of(source.body())).collect();
    let resolver = Resolver::new(project, &conventions, &layout, &scopes);
    let (files, notes): (_, Vec<_>) = (0..layout.sources.len() as u32)
        .into_par_iter()
        .map(|file| lower::file(&resolver, file))
        .unzip();
    let mut model = Model { files };
    let helpers = Helpers::of(&model);
    let plan = (model.files.par_iter_mut().zip(notes).zip(&layout.sources).enumerate())
        .filter(|(_, ((file, _), _))| file.problem.is_none())
        .map(|(position, ((file, notes), source))| {
            let anchors = prune::file(file, position as u32, notes, &helpers, &conventions);
            PlannedFile::new(file, source, &anchors)
        })
        .collect();
    (model, plan)
}

#[cfg(test)]
mod tests;
