//! Gets the agent into a Maven, Gradle or `java` command.

pub mod agent;
mod facts;
mod handover;
mod selection;
mod source_cache;
mod surefire;
pub mod tool;

use std::collections::BTreeSet;

use anyhow::Result;
use greenrot_core::trace::record::Record;
use greenrot_harness::files::make_folder;
use greenrot_harness::language::{CompileError, Finish, Finished, Mutator, Runtime};
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;
use greenrot_jvm::build_tool::BuildTool;
use greenrot_jvm::javac;
use itertools::Itertools;

use crate::front_end::{Layout, Sources, unread};
use crate::{Java, NAME};
use facts::Facts;
use tool::Tool;

impl Runtime for Java {
    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        let tool = BuildTool::of_folder(&project.root)?;
        Some([tool.command(&project.root), vec!["test".to_owned()]].concat())
    }

    fn claims(&self, command: &[String]) -> bool {
        Tool::of(command) != Tool::Other
    }

    fn attach(&self, project: &Project, launch: &mut Launch) -> Result<Finish> {
        let layout = Layout::of(project);
        if !launch.claimed && layout.files.is_empty() {
            return Ok(Finished::default().now());
        }
        match agent::ensure_built() {
            Err(error) if !launch.claimed => {
                let records = vec![Record::unobserved("the Java tests", &error.to_string(), None)];
                return Ok(Finished { records, ..Finished::default() }.now());
            }
            built => built?,
        }
        let command = launch.words();
        let (tool, folder) = (Tool::of(&command), launch.folders.scratch.join(NAME));
        make_folder(&folder)?;
        if let Some(chosen) = launch.selection.clone() {
            selection::narrow(&chosen, &folder, launch)?;
        } else if let Some(subset) = launch.subset.clone() {
            selection::keep_to(&subset, project, &layout, &folder, launch)?;
        }
        tool.inject(&agent::option(&launch.folders.cache, &folder)?, &folder, launch)?;
        let goes_by_names = tool == Tool::Build(BuildTool::Maven)
            && launch.selection.is_none()
            && surefire::uses_default_patterns(project, &command);
        let reading = handover::start_reading(project, layout, tool, &folder, &launch.folders)?;
        Ok(Box::new(move || {
            let (mut sources, facts) = (reading.wait()?, Facts::read(&folder)?);
            facts.settle_calls(&mut sources);
            facts.note_features(&mut sources);
            let mut records = facts.uncollected(&sources);
            records.extend(facts.unread(&sources));
            if goes_by_names {
                records.extend(surefire::uncollected(&facts, &sources));
            }
            let hint = why_no_tests(&facts, &sources).unwrap_or(tool.why_no_tests(&command).into());
            Ok(Finished { model: sources.model, records, hint, unprobed: Vec::new() })
        }))
    }

    fn mutator(&self) -> Option<&dyn Mutator> {
        Some(self)
    }

    fn report_files(&self) -> &'static [&'static str] {
        &["surefire-reports/**", "failsafe-reports/**", "build/reports/tests/**", "jacoco*.exec"]
    }

    fn compile_errors(&self, output: &str) -> Vec<CompileError> {
        javac::errors_in(output)
    }
}

/// The likely cause, in case no test was observed. `None` defers to `Tool::why_no_tests`.
fn why_no_tests(facts: &Facts, sources: &Sources) -> Option<String> {
    let saw_a_framework = facts.processes.iter().any(|it| !it.frameworks.is_empty());
    let languages = || sources.model.files.iter().map(|file| unread::other_language(&file.path));
    let has_no_code = languages().all(|other| other.is_some());
    let other_languages: BTreeSet<_> = languages().flatten().collect();
    if !other_languages.is_empty() && (saw_a_framework || has_no_code) {
        let languages = other_languages.iter().join(" and ");
        return Some(format!("greenrot judges tests in Java, and these are in {languages}"));
    }
    let cause = if has_no_code {
        "greenrot found no Java test code; if there is some, name its folders as the test roots"
    } else if saw_a_framework {
        "the test framework started, but ran no test of this project's Java test code: check its \
         filters, and that the engine for these tests is on the class path"
    } else if !facts.processes.is_empty() {
        "test classes were loaded, but neither JUnit nor TestNG ran a test: check the filters, and \
         that the runner's version and engines suit these tests"
    } else {
        return None;
    };
    Some(cause.to_owned())
}
