//! `greenrot check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use greenrot_harness::config::{Configuration, open_project};
use greenrot_harness::language::GivenModel;
use greenrot_harness::observe::{observe, usual_command};
use greenrot_harness::process::{self, Launch};
use greenrot_harness::project::{Project, root_of};
use greenrot_harness::run::{Origin, StateFolder, masked};
use greenrot_harness::text::read_text;

use super::console::{self, Exit};
use super::fix::warn_of_unfinished_edits;
use super::hosted;
use super::output::OutputArguments;
use crate::languages::LANGUAGES;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, where the command runs
    #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
    dir: PathBuf,
    #[command(flatten)]
    output: OutputArguments,
    /// Take the model of the test code from this file; the command then writes the trace itself
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The caller runs the command itself, as the Maven plug-in does
    #[arg(long, hide = true, requires = "command")]
    hosted: bool,
    /// The test command [default: the configured one, or the project's usual one]
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let _destinations = arguments.output.claim(arguments.model.as_slice())?;
    let state = StateFolder::of(&root_of(&arguments.dir)?);
    if let Err(error) = state.migrate() {
        console::warn(&format!("{error:#}"));
    }
    state.prune_others();
    let _lock = state.lock_to_read()?;
    if !arguments.hosted {
        state.note_check_begun();
    }
    check(arguments, &state).inspect_err(|_| state.note_check_failed())
}

fn check(arguments: Arguments, state: &StateFolder) -> Result<Exit> {
    let (project, configuration) = open_project(&arguments.dir)?;
    let presenter = arguments.output.prepare(&configuration)?;
    let given =
        arguments.model.as_deref().map(|path| read_model(path, &project.root)).transpose()?;
    let command = test_command(arguments.command, &configuration, &project)?;
    warn_of_unfinished_edits(&project.root);
    let runtimes = given.as_ref().map_or(LANGUAGES.runtimes(), |given| vec![given]);
    let execute = |launch: &Launch| match arguments.hosted {
        true => hosted::wait_for_tests(launch, state),
        false => process::run(launch, &project.root, presenter.for_the_command()),
    };
    let observation = observe(&project, &command, &runtimes, None, execute)?;
    let spares_last_run = observation.interrupted && state.last_run().is_file();
    let run = observation.require_tests()?;
    let origin = Origin::of(&project.root, &configuration.levels).dated(&run);
    let (kept, exit) = rayon::join(
        || {
            ensure!(!spares_last_run, "it was cut short, so the one before it stays");
            state.keep_run(&run, &origin, &command)
        },
        || presenter.present(&run, &origin),
    );
    if let Err(error) = kept {
        let message = format!("this run is not kept for `report` and `fix`: {error:#}");
        console::warn(&message);
    }
    exit
}

/// The command that the user gave, or else the configured one, or else the project's usual one.
pub fn test_command(
    given: Vec<String>,
    configuration: &Configuration,
    project: &Project,
) -> Result<Vec<String>> {
    if !given.is_empty() {
        return Ok(given);
    }
    let command = match &configuration.command[..] {
        [] => usual_command(project, &LANGUAGES.runtimes())?,
        configured => configured.to_vec(),
    };
    console::progress(&format!("running `{}`", process::display(&masked(&command))));
    Ok(command)
}

fn read_model(path: &Path, root: &Path) -> Result<GivenModel> {
    let read = || GivenModel::parse(&read_text(path)?, root);
    read().with_context(|| format!("cannot read the model `{}`", path.display()))
}
