//! `greenrot mutate`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use greenrot_harness::config::open_project;
use greenrot_harness::run::{Origin, StateFolder};
use greenrot_mutate::{Options, RedSuite, mutate};

use super::check::{announce, test_command};
use super::console::{self, Exit};
use super::output::OutputArguments;
use crate::languages::LANGUAGES;

pub const EXIT_CODES: &str = "\
Exit codes:
  0  nothing at or above --fail-on; a pseudo-tested function is a warning
  1  findings at or above it
  2  greenrot could not do its job: bad usage, or no function could be judged
  3  the tests fail with nothing replaced, or the run was interrupted";

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, where the command runs
    #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
    dir: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: OutputArguments,
    /// The test command [default: the configured one, or the project's usual one]
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let _destinations = arguments.output.claim(&[])?;
    let (project, configuration) = open_project(&arguments.dir)?;
    let state = StateFolder::of(&project.root);
    let _lock = state.lock_to_read()?;
    let presenter = arguments.output.prepare(&configuration)?;
    let command = test_command(&arguments.command, &configuration, &project)?;
    announce(&command, &arguments.command);
    let (runtimes, output) = (LANGUAGES.runtimes(), presenter.for_the_command());
    std::fs::remove_file(state.last_mutation()).ok();
    let run =
        match mutate(&project, &command, &runtimes, &arguments.options, output, &console::progress)
        {
            Err(error) if error.is::<RedSuite>() => {
                console::error(&error.to_string());
                return Ok(Exit::CommandFailed);
            }
            run => run?,
        };
    let origin = Origin::of(&project.root, &configuration.levels).dated(&run);
    if let Err(error) = run.save_with(&origin, &state.last_mutation()) {
        console::warn(&format!("this run is not kept for `report --mutate`: {error:#}"));
    }
    presenter.present(&run, &origin)
}
