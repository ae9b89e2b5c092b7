//! Pharo: Tonel files, SUnit, and a driver that runs in a copy of the user's image.

mod classes;
mod command;
mod control;
mod fix;
mod inspected;
mod lower;
mod meaning;
mod probes;
mod script;
mod sources;
mod suite;
mod sunit;
mod syntax;

use std::ffi::OsString;

use anyhow::{Context, Result, ensure};

use super::{Finished, Language, Prepared};
use crate::mend::Fixer;
use crate::model::Model;
use crate::process::{Folders, Launch, program_name};
use crate::project::Project;
use classes::Classes;
use command::{Command, Copy, names_an_image};
use suite::Suite;

const NAME: &str = "pharo";

pub struct Pharo;

impl Language for Pharo {
    fn name(&self) -> &'static str {
        NAME
    }

    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        project.files.iter().find_map(|path| sources::package_of(path))?;
        // An image is nearly always ignored by git, so it is not among the project's files.
        let names = std::fs::read_dir(&project.root).ok()?.flatten().map(|entry| entry.file_name());
        let names = names.filter(names_an_image).filter_map(|name| name.into_string().ok());
        let images: Vec<_> = names.filter(|name| !command::is_copy(name)).collect();
        let [image] = images.try_into().ok()?;
        Some(vec![if project.has("pharo") { "./pharo" } else { "pharo" }.to_owned(), image])
    }

    fn claims(&self, command: &[String]) -> bool {
        program_name(command).to_lowercase().starts_with("pharo")
    }

    fn prepare(
        &self,
        project: &Project,
        claimed: bool,
        folders: &Folders,
        launch: &mut Launch,
    ) -> Result<Box<dyn Prepared>> {
        let sources = sources::test_code(project);
        let classes = Classes::of(&sources);
        let suite = Suite::read(&sources, &classes, &project.settings.assertions);
        let has_image = launch.command.iter().skip(1).any(names_an_image);
        if !claimed && (sources.is_empty() || !has_image) {
            let silence = "Pharo tests are watched only if the command names the image: \
                           greenrot check -- pharo My.image";
            return Ok(Box::new(Run { model: suite.model, silence, _copy: None }));
        }
        let command = Command::parse(&launch.command)?;
        ensure!(
            !sources.is_empty(),
            "found no SUnit tests in Tonel files (`*.class.st`) in `{}`",
            project.root.display()
        );
        let copy = Copy::of(&project.root.join(&launch.command[command.image]), &folders.scratch)?;
        let trace = folders.traces.join("pharo.jsonl");
        let trace = trace.to_str().context("the temporary folder's path is not Unicode")?;
        let rerun = launch.rerun.as_ref();
        let older = rerun.map(|rerun| fix::older_versions(&sources, rerun, &folders.cache));
        let left_out = rerun.map(|rerun| rerun.left_out.clone());
        let request = script::Request {
            trace,
            patterns: &command.patterns,
            left_out: &left_out.unwrap_or_default(),
            older: &older.unwrap_or_default(),
        };
        let script = folders.scratch.join("greenrot.st");
        std::fs::write(&script, script::write(&sources, &classes, &suite, &request))
            .with_context(|| format!("cannot write `{}`", script.display()))?;

        launch.command.truncate(command.kept);
        launch.command[command.image] = copy.image.clone().into();
        launch.command.extend(["st", "--quit", "--no-source"].map(OsString::from));
        launch.command.push(script.into());
        let silence = match command.patterns.is_empty() {
            true => "the image must have the project's test packages loaded, as they are on disk",
            false => "a pattern after `test` must match the whole name of a package with tests",
        };
        Ok(Box::new(Run { model: suite.model, silence, _copy: Some(copy) }))
    }

    fn fixer(&self) -> Option<&'static dyn Fixer> {
        Some(&fix::PharoFixer)
    }
}

struct Run {
    model: Model,
    silence: &'static str,
    _copy: Option<Copy>,
}

impl Prepared for Run {
    fn finish(self: Box<Self>) -> Result<Finished> {
        Ok(Finished { model: self.model, silence: self.silence.to_owned(), ..Finished::default() })
    }
}
