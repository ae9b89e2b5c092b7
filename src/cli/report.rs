//! `greenrot report`

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::Exit;
use super::output::OutputArguments;
use crate::config::Configuration;
use crate::project::root_of;
use crate::run::{Loaded, Origin, StateFolder, merge};

#[derive(clap::Args)]
pub struct Arguments {
    /// Runs that `check --save` wrote, or projects' folders, to be judged together [default: the
    /// last run here]
    #[arg(value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// These runs are the whole suite: excuse nothing on account of tests that were left out
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let given = if arguments.runs.is_empty() { vec![".".into()] } else { arguments.runs };
    let home = match &given[..] {
        [folder] if folder.is_dir() => StateFolder::nearest(&root_of(folder)?)?.root().to_owned(),
        _ => PathBuf::from("."),
    };
    let configuration = Configuration::of(&home)?;
    let presenter = arguments.output.prepare(&configuration, &given)?;
    let Loaded { mut run, mut origin, .. } = merge(open_all(&given)?)?;
    if configuration.source.is_some() {
        origin.levels = configuration.levels;
    }
    run.trace.partial &= !arguments.complete;
    run.trace.complete = arguments.complete;
    presenter.present(&run, &origin)
}

/// Of several that cannot be opened, the first is named.
pub fn open_all(paths: &[PathBuf]) -> Result<Vec<Loaded>> {
    paths.par_iter().map(|path| open(path)).collect::<Vec<_>>().into_iter().collect()
}

/// A folder stands for its project's last run, with the configuration that the project has now.
fn open(path: &Path) -> Result<Loaded> {
    if !path.is_dir() {
        return Loaded::read(path);
    }
    let state = StateFolder::nearest(&root_of(path)?)?;
    let origin = Origin::of(state.root(), &Configuration::of(state.root())?.levels);
    Ok(Loaded { origin, name: path.display().to_string(), ..Loaded::read(&state.last_run())? })
}
