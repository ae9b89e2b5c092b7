//! `greenrot check`

use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::output::OutputArguments;
use super::{Exit, say};
use crate::config::open_project;
use crate::lang::GivenModel;
use crate::observe::{observe, observe_with, usual_command};
use crate::project::root_of;
use crate::run::{Origin, StateFolder, masked};
use crate::{process, user_text};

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
    /// The test command [default: the configured one, or the project's usual one]
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let _destinations = arguments.output.claim(arguments.model.as_slice())?;
    let state = StateFolder::of(&root_of(&arguments.dir)?);
    if let Err(error) = state.migrate() {
        say("warning", AnsiColor::Yellow, &format!("{error:#}"));
    }
    state.prune_others();
    let _lock = state.lock_to_read()?;
    state.note_check_begun();
    check(arguments, &state).inspect_err(|_| state.note_check_failed())
}

fn check(arguments: Arguments, state: &StateFolder) -> Result<Exit> {
    let (project, configuration) = open_project(&arguments.dir)?;
    let presenter = arguments.output.prepare(&configuration)?;
    let given =
        arguments.model.as_deref().map(|path| read_model(path, &project.root)).transpose()?;
    let mut command = arguments.command;
    if command.is_empty() {
        command = match configuration.command {
            configured if configured.is_empty() => usual_command(&project)?,
            configured => configured,
        };
        let shown = process::display(&masked(&command));
        say("greenrot", AnsiColor::Green, &format!("running `{shown}`"));
    }
    super::fix::warn_of_unfinished_edits(&project.root);
    let output = presenter.for_the_command();
    let observation = match &given {
        None => observe(&project, &command, output),
        Some(given) => observe_with(&project, &command, &[given], None, |launch, _| {
            process::run(launch, &project.root, output)
        }),
    }?;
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
        say("warning", AnsiColor::Yellow, &message);
    }
    exit
}

fn read_model(path: &Path, root: &Path) -> Result<GivenModel> {
    let read = || GivenModel::parse(&user_text::read(path)?, root);
    read().with_context(|| format!("cannot read the model `{}`", path.display()))
}
