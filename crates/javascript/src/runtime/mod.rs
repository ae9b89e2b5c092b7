//! Gets the probe into every Node process of a test command, through NODE_OPTIONS.

mod command;
mod probe;

use anyhow::{Context, Result};
use greenrot_core::model::{Loss, Model, Obstacle};
use greenrot_core::trace::record::Record;
use greenrot_harness::language::{Finish, Finished, Runtime};
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;

use crate::{JavaScript, front_end};

const HINT: &str = "greenrot watches Jest, Vitest, Mocha and `node:test` on Node 20 or later; its probe gets there through NODE_OPTIONS and PATH, so the command must keep one of them";
const MISNAMED: &str =
    "its file lacks the `.test` or `.spec` of its neighbours, and the runner passed it over";

impl Runtime for JavaScript {
    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        command::usual(project)
    }

    fn claims(&self, command: &[String]) -> bool {
        command::is_a_runner(command)
    }

    fn attach(&self, project: &Project, launch: &mut Launch) -> Result<Finish> {
        let (model, plans) =
            greenrot_harness::stacks::with_deep_stacks(|| Ok(front_end::read(project)))?;
        // A command that may have nothing to do with Node is left alone if no test code is found.
        if !launch.claimed
            && !plans.iter().any(|it| !it.tests.is_empty())
            && !command::is_a_package_manager(&launch.words())
        {
            return Ok(Finished::default().now());
        }
        probe::install(project, (&model, &plans), launch)
            .context("cannot unpack the JavaScript probe")?;
        command::reach_into_project(project, launch)?;
        let traces = launch.folders.traces.clone();
        Ok(Box::new(move || {
            let records = misnamed_files(&model, &traces)?;
            Ok(Finished { model, records, hint: HINT.to_owned(), ..Finished::default() })
        }))
    }

    fn can_select(&self) -> bool {
        false
    }

    fn report_files(&self) -> &'static [&'static str] {
        &["coverage/**", ".nyc_output/**", "junit.xml"]
    }
}

/// A record for each file with a suspect name, if the run loaded all of its well-named neighbours.
fn misnamed_files(model: &Model, traces: &std::path::Path) -> Result<Vec<Record>> {
    let suspects: Vec<_> = model
        .files
        .iter()
        .flat_map(|file| {
            file.lost_tests.iter().filter(|it| it.loss == Loss::Suspected).map(move |it| (file, it))
        })
        .collect();
    let mut loaded = std::collections::BTreeSet::new();
    for entry in traces.read_dir()?.filter(|_| !suspects.is_empty()) {
        let text = std::fs::read_to_string(entry?.path()).unwrap_or_default();
        let records = text
            .lines()
            .filter(|it| it.starts_with(r#"{"type":"file""#))
            .filter_map(|it| serde_json::from_str(it).ok());
        loaded.extend(
            records.filter_map(
                |it| if let Record::File { path, .. } = it { Some(path) } else { None },
            ),
        );
    }
    let folder = |path: &str| path.rsplit_once('/').map(|(it, _)| it.to_owned());
    let is_alone = |path: &str| {
        let neighbours =
            model.files.iter().filter(|it| it.path != path && folder(&it.path) == folder(path));
        neighbours
            .filter(|it| {
                front_end::is_named_like_a_test(&it.path) && it.functions.iter().any(|it| it.test)
            })
            .all(|it| loaded.contains(&it.path))
    };
    let alone = suspects.into_iter().filter(|(file, _)| is_alone(&file.path));
    Ok(alone
        .map(|(file, lost)| Record::Uncollected {
            path: file.path.clone(),
            name: lost.name.clone(),
            why: MISNAMED.to_owned(),
            obstacle: Obstacle::FileName,
        })
        .collect())
}
