//! `greenrot report`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::output::OutputArguments;
use crate::run::{Run, StateFolder};

#[derive(clap::Args)]
pub struct Arguments {
    /// A run that `check --save` wrote, or a project's folder [default: the last run here]
    run: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let given = arguments.run.unwrap_or_else(|| ".".into());
    let path = if given.is_dir() {
        StateFolder::nearest(&dunce::canonicalize(given)?)?.last_run()
    } else {
        given
    };
    arguments.output.show(&Run::load(&path)?)
}
