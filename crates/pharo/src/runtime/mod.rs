//! Runs the tests in a copy of the user's image.

mod command;
mod script;
mod versions;

use anyhow::{Context, Result, ensure};
use greenrot_core::model::Model;
use greenrot_core::model::names::last_name;
use greenrot_core::trace::Subset;
use greenrot_core::verdict::expected_tests;
use greenrot_harness::files::write_atomically;
use greenrot_harness::language::{Finish, Finished, Runtime};
use greenrot_harness::process::{Launch, program_name};
use greenrot_harness::project::Project;

use crate::Pharo;
use crate::front_end::{Classes, Suite, package_of, test_code};
use command::{Command, Copy, names_an_image};

impl Runtime for Pharo {
    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        project.files.iter().find_map(|path| package_of(path))?;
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

    fn attach(&self, project: &Project, launch: &mut Launch) -> Result<Finish> {
        let sources = test_code(project);
        let classes = Classes::of(&sources);
        let suite = Suite::read(&sources, &classes, &project.settings.assertions);
        let finished =
            |model, hint: &str| Finished { model, hint: hint.into(), ..Finished::default() };
        let has_image = launch.command.iter().skip(1).any(names_an_image);
        if !launch.claimed && (sources.is_empty() || !has_image) {
            let hint = "Pharo tests are watched only if the command names the image: \
                    greenrot check -- pharo My.image";
            return Ok(finished(suite.model, hint).now());
        }
        let (command, folders) = (Command::parse(&launch.command)?, &launch.folders);
        ensure!(
            !sources.is_empty(),
            "found no SUnit tests in Tonel files (`*.class.st`) in `{}`",
            project.root.display()
        );
        let copy = Copy::of(&project.root.join(&launch.command[command.image]), &folders.scratch)?;
        let (trace, selection) = (folders.traces.join("pharo.jsonl"), launch.selection.as_ref());
        let older = selection.map(|it| versions::older_versions(&sources, it, &folders.cache));
        let mut left_out = selection.map(|it| it.left_out.clone()).unwrap_or_default();
        left_out
            .extend(launch.subset.iter().flat_map(|subset| tests_outside(subset, &suite.model)));
        let request = script::Request {
            trace: trace.to_str().context("the temporary folder's path is not Unicode")?,
            patterns: &command.patterns,
            left_out: &left_out,
            older: &older.unwrap_or_default(),
        };
        let script = folders.scratch.join("greenrot.st");
        write_atomically(&script, script::write(&sources, &classes, &suite, &request).as_bytes())?;
        launch.command.truncate(command.kept);
        launch.command[command.image] = copy.image.clone().into();
        launch.command.extend(["st".into(), "--quit".into(), "--no-source".into(), script.into()]);
        let hint = match command.patterns.is_empty() {
            true => "the image must have the project's test packages loaded, as they are on disk",
            false => "a pattern after `test` must match the whole name of a package with tests",
        };
        Ok(Box::new(move || {
            drop(copy);
            Ok(finished(suite.model, hint))
        }))
    }
}

/// The ids of the tests that are not in the subset.
fn tests_outside(subset: &Subset, model: &Model) -> Vec<String> {
    let ids = expected_tests(model).into_iter().filter_map(|test| {
        let (path, function) =
            (&model.files[test.function.file as usize].path, &model.function(test.function).name);
        let is_chosen = subset.whole.contains(&model.files[test.home() as usize].path)
            || subset.of_function(path, function).any(|it| it.class == test.class_name());
        (!is_chosen).then(|| format!("{}>>#{}", test.class_name(), last_name(function)))
    });
    ids.collect()
}
