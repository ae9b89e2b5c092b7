//! `greenrot check`

use std::path::PathBuf;

use anstyle::AnsiColor;
use anyhow::Result;

use super::output::OutputArguments;
use super::{Exit, say};
use crate::observe::{observe, usual_command};
use crate::process;
use crate::project::{Project, Settings};
use crate::run::StateFolder;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, where the command runs
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    output: OutputArguments,
    /// Also keep the run in this file, for `greenrot report RUN`
    #[arg(long, value_name = "RUN")]
    save: Option<PathBuf>,
    /// The test command [default: the project's usual one]
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let project = Project::open(&arguments.dir, Settings::default())?;
    // A mistyped path must not cost a whole test run.
    for path in arguments.output.path().into_iter().chain(arguments.save.as_deref()) {
        crate::files::ensure_writable(path)?;
    }
    let mut command = arguments.command;
    if command.is_empty() {
        command = usual_command(&project)?;
        say("greenrot", AnsiColor::Green, &format!("running `{}`", process::display(&command)));
    }
    let run = observe(&project, &command, arguments.output.for_the_command())?.require_tests()?;
    let (kept, exit) = rayon::join(
        || run.save(&StateFolder::of(&project.root).last_run()),
        || arguments.output.show(&run),
    );
    if let Err(error) = kept {
        let message = format!("this run is not kept for `report` and `fix`: {error:#}");
        say("warning", AnsiColor::Yellow, &message);
    }
    if let Some(path) = &arguments.save {
        run.save(path)?;
    }
    exit
}
