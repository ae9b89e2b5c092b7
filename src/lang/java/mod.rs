//! Java: JUnit and TestNG, under Maven, Gradle or a plain `java` command.
//!
//! The sources become the model and a plan. The agent in `probes/java` follows the plan to put the
//! model's points into the test classes as they load.

mod agent;
mod builds;
mod conditions;
mod declarations;
mod facts;
mod fix;
mod flaws;
mod hierarchy;
mod kept;
mod layout;
mod library;
mod lost;
mod lower;
mod plan;
mod scope;
mod sources;
mod syntax;
mod targets;
#[cfg(test)]
mod tests;
mod tool;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::json;

use super::reading::Reading;
use super::{Finished, Language, Prepared};
use crate::files::write_atomically;
use crate::model::Model;
use crate::process::{Folders, Launch};
use crate::project::Project;
use facts::Facts;
use kept::Kept;
use layout::Layout;
use sources::{Sources, Text};
use tool::Tool;

pub struct Java;

impl Language for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        tool::usual_command(project)
    }

    fn claims(&self, command: &[String]) -> bool {
        Tool::of(command) != Tool::Other
    }

    fn fixer(&self) -> Option<&'static dyn crate::mend::Fixer> {
        Some(&fix::JavaFixer)
    }

    fn prepare(
        &self,
        project: &Project,
        claimed: bool,
        folders: &Folders,
        launch: &mut Launch,
    ) -> Result<Box<dyn Prepared>> {
        let layout = Layout::of(project);
        if !claimed && layout.files.is_empty() {
            return Ok(Box::new(Absent(None)));
        }
        match agent::ensure_built() {
            Err(error) if !claimed => {
                return Ok(Box::new(Absent(Some((folders.traces.clone(), error)))));
            }
            built => built?,
        }
        let command: Vec<String> =
            launch.command.iter().map(|it| it.to_string_lossy().into_owned()).collect();
        let (tool, folder) = (Tool::of(&command), folders.scratch.join("java"));
        std::fs::create_dir(&folder)
            .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
        tool.inject(&agent::option(&folders.cache, &folder)?, &folder, &command, launch)?;
        let other_languages = layout.other_languages.clone();
        let traces = folders.traces.clone();
        let reading = start_reading(project, layout, tool, &folder, folders)?;
        Ok(Box::new(Running { tool, command, folder, traces, other_languages, reading }))
    }
}

/// The agent finds its plan in `folder`.
fn start_reading(
    project: &Project,
    layout: Layout,
    tool: Tool,
    folder: &Path,
    folders: &Folders,
) -> Result<Reading<Sources>> {
    let (root, configured) = (project.root.clone(), project.settings.assertions.clone());
    let (plan, traces, cache) =
        (folder.join("plan"), folders.traces.clone(), folders.cache.clone());
    Reading::start(folder, move || {
        let read = |path: &String| Text::read(&root, path, layout.encoding);
        let texts: Vec<Text> = layout.files.par_iter().map(read).collect();
        let kept = Kept::of(&cache, &texts, &configured);
        let loaded = kept.load();
        let is_new = loaded.is_none();
        let mut sources = loaded.unwrap_or_else(|| Sources::of(&texts, &configured));
        let header = plan::Header {
            root: &root,
            traces: &traces,
            woven: &kept.folder,
            id_style: tool.id_style(),
            ignores_file_times: tool == Tool::Gradle,
            wanted: &facts::WANTED,
        };
        write_atomically(&plan, &plan::encode(&header, &texts, &sources))?;
        if is_new {
            // Without it the next run is slower, and no less right.
            kept.store(&sources).ok();
        }
        sources.take_texts(texts);
        Ok(sources)
    })
}

struct Running {
    tool: Tool,
    command: Vec<String>,
    folder: PathBuf,
    traces: PathBuf,
    other_languages: Vec<&'static str>,
    reading: Reading<Sources>,
}

impl Prepared for Running {
    fn finish(self: Box<Self>) -> Result<Finished> {
        let Self { tool, command, folder, traces, other_languages, reading } = *self;
        let mut sources = reading.wait()?;
        let facts = Facts::read(&folder)?;
        facts.settle_calls(&mut sources);
        facts.note_features(&mut sources);
        let mut records = facts.uncollected(&sources);
        // Maven and Gradle leave out integration tests as a matter of course.
        let picks_classes =
            matches!(tool, Tool::Java | Tool::Other) && facts.left_tests_out(&sources);
        if !facts.processes.is_empty() && (picks_classes || tool.filters(&command)) {
            records.push(json!({"type": "partial"}));
        }
        write_records(&traces, records)?;
        let saw_a_framework = facts.processes.iter().any(|it| !it.frameworks.is_empty());
        let silence = if !other_languages.is_empty()
            && (saw_a_framework || sources.model.files.is_empty())
        {
            format!(
                "greenrot judges tests in Java, and these are in {}",
                other_languages.join(" and ")
            )
        } else if sources.model.files.is_empty() {
            "greenrot found no Java test code; if there is some, name its folders as the test roots"
                .to_owned()
        } else if saw_a_framework {
            "the test framework started, but ran no test of this project's Java test code: check its filters, \
             and that the engine for these tests is on the class path".to_owned()
        } else if !facts.processes.is_empty() {
            "test classes were loaded, but neither JUnit nor TestNG ran a test: check the filters, and that the \
             runner's version and engines suit these tests".to_owned()
        } else {
            tool.why_silent(&command).to_owned()
        };
        Ok(Finished { model: sources.model, silence })
    }
}

/// The command may have nothing to do with Java. Holds why its test code, if any, is not watched.
struct Absent(Option<(PathBuf, anyhow::Error)>);

impl Prepared for Absent {
    fn finish(self: Box<Self>) -> Result<Finished> {
        if let Some((traces, error)) = self.0 {
            let record = json!({"type": "unobserved", "subject": "the Java tests", "cause": error.to_string()});
            write_records(&traces, vec![record])?;
        }
        Ok(Finished { model: Model::default(), silence: String::new() })
    }
}

fn write_records(traces: &Path, records: Vec<serde_json::Value>) -> Result<()> {
    let first = json!({"type": "process", "format": crate::trace::FORMAT});
    let lines: String =
        [first].iter().chain(&records).map(|record| format!("{record}\n")).collect();
    write_atomically(&traces.join("java.jsonl"), lines.as_bytes())
}
