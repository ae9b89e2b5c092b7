//! Gets the probe into a Python test command.

mod bytecode;
pub mod command;
pub mod probe;

use std::time::SystemTime;

use anyhow::Result;
use greenrot_harness::language::{Finish, Finished, Mutator, Reading, Runtime};
use greenrot_harness::process::Launch;
use greenrot_harness::project::Project;

use crate::Python;
use crate::front_end::{self, USUAL_BUDGET};
use probe::Probe;

impl Runtime for Python {
    fn usual_command(&self, project: &Project) -> Option<Vec<String>> {
        command::usual(project)
    }

    fn claims(&self, command: &[String]) -> bool {
        command::is_python_tool(command)
    }

    fn attach(&self, project: &Project, launch: &mut Launch) -> Result<Finish> {
        // A command that may have nothing to do with Python is left alone if no test code is found.
        let read_first = match (!launch.claimed).then(|| front_end::read(project, USUAL_BUDGET)) {
            Some((model, plan)) if plan.is_empty() => {
                let hint = command::why_no_tests(&launch.words(), &plan, false);
                return Ok(Finished { model, hint, ..Finished::default() }.now());
            }
            other => other,
        };
        command::reach_into_environment(project, launch)?;
        let probe = Probe::install(&probe::FOR_CHECK, project, launch)?;
        probe.write_outline(project, launch)?;
        let (root, start) = (project.root.clone(), SystemTime::now());
        let (project, folder) = (project.clone(), probe.folder.clone());
        let reading = Reading::start(&folder, move || {
            let (model, plan) =
                read_first.unwrap_or_else(|| front_end::read(&project, USUAL_BUDGET));
            probe.hand_over(&plan)?;
            Ok((model, plan))
        })?;
        let (command, traces) = (launch.words(), launch.folders.traces.clone());
        Ok(Box::new(move || {
            let (model, plan) = reading.wait()?;
            let hint = command::why_no_tests(&command, &plan, traces.read_dir()?.next().is_some());
            let unprobed = bytecode::compiled_since(start, &root, &model);
            Ok(Finished { model, hint, unprobed, records: Vec::new() })
        }))
    }

    fn mutator(&self) -> Option<&dyn Mutator> {
        Some(self)
    }

    fn report_files(&self) -> &'static [&'static str] {
        &[".coverage", "coverage.json", "coverage.lcov", "htmlcov/**", ".report.json"]
    }
}
