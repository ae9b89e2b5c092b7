//! Java: JUnit and TestNG, under Maven, Gradle or a plain `java` command.
//!
//! The sources become the model and a plan. The agent in `probes/java` follows the plan to put the
//! model's points into the test classes as they load.

mod agent;
mod builds;
mod cases;
mod collection;
mod conditions;
mod declarations;
mod facts;
mod fix;
mod flaws;
mod handover;
mod hierarchy;
mod kept;
mod layout;
mod library;
mod lost;
mod lower;
mod plan;
mod running;
mod scope;
mod sources;
mod syntax;
mod targets;
#[cfg(test)]
mod tests;
mod tool;
mod unread;

use anyhow::{Context, Result};
use serde_json::json;

use super::{Finished, Language, Prepared};
use crate::process::{Folders, Launch};
use crate::project::Project;
use layout::Layout;
use running::{Running, write_records};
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
            return Ok(Box::new(Finished::default()));
        }
        match agent::ensure_built() {
            Err(error) if !claimed => {
                let (subject, cause) = ("the Java tests", error.to_string());
                let record = json!({"type": "unobserved", "subject": subject, "cause": cause});
                write_records(&folders.traces, vec![record])?;
                return Ok(Box::new(Finished::default()));
            }
            built => built?,
        }
        let command: Vec<String> =
            launch.command.iter().map(|it| it.to_string_lossy().into_owned()).collect();
        let (tool, folder) = (Tool::of(&command), folders.scratch.join("java"));
        std::fs::create_dir(&folder)
            .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
        tool.inject(&agent::option(&folders.cache, &folder)?, &folder, &command, launch)?;
        let traces = folders.traces.clone();
        let reading = handover::start_reading(project, layout, tool, &folder, folders)?;
        Ok(Box::new(Running { tool, command, folder, traces, reading }))
    }
}
