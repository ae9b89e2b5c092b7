//! `greenrot report`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use greenrot_harness::config::Configuration;
use greenrot_harness::project::root_of;
use greenrot_harness::run::{Loaded, Origin, StateFolder, merge};
use rayon::prelude::*;

use super::console::{self, Exit};
use super::output::OutputArguments;

const MOST_OPEN: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// Runs that `--save` wrote, or projects' folders, to be judged together [default: the
    /// last run here]
    #[arg(value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// These runs are the whole suite: excuse nothing on account of tests that were left out
    #[arg(long)]
    complete: bool,
    /// Show the project's last run of `mutate`, and not that of `check`
    #[arg(long)]
    mutate: bool,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let given = if arguments.runs.is_empty() { vec![".".into()] } else { arguments.runs };
    let _destinations = arguments.output.claim(&given)?;
    let home = match &given[..] {
        [folder] if arguments.mutate && folder.is_dir() => root_of(folder)?,
        _ if arguments.mutate => {
            bail!("`--mutate` takes one project's folder; a saved run needs no option")
        }
        [folder] if folder.is_dir() => StateFolder::nearest(&root_of(folder)?)?.root().to_owned(),
        _ => PathBuf::from("."),
    };
    let configuration = Configuration::of(&home)?;
    let presenter = arguments.output.prepare(&configuration)?;
    let Loaded { mut run, mut origin, .. } = if arguments.mutate {
        let last = StateFolder::of(&home).last_mutation();
        ensure!(last.is_file(), "no run of `greenrot mutate` is kept for `{}`", home.display());
        Loaded::read(&last)?
    } else {
        merge(open_all(&given))?
    };
    run.require_a_pass()?;
    if configuration.source.is_some() {
        origin.levels = configuration.levels;
    }
    run.trace.partial &= !arguments.complete;
    run.trace.complete = arguments.complete;
    presenter.present(&run, &origin)
}

/// There may be hundreds of runs, so few are in memory at a time.
pub fn open_all(paths: &[PathBuf]) -> impl Iterator<Item = Result<Loaded>> {
    let chunks = paths.chunks(rayon::current_num_threads().min(MOST_OPEN));
    chunks.flat_map(|paths| paths.par_iter().map(|path| open(path)).collect::<Vec<_>>())
}

/// A folder stands for its project's last run, with the configuration that the project has now.
fn open(path: &Path) -> Result<Loaded> {
    if !path.is_dir() {
        return Loaded::read(path);
    }
    let state = StateFolder::nearest(&root_of(path)?)?;
    if let Some(warning) = state.ensure_current()? {
        console::warn(warning);
    }
    let origin = Origin::of(state.root(), &Configuration::of(state.root())?.levels);
    let last = Loaded::read(&state.last_run())?;
    let origin = Origin { parts: last.origin.parts, ..origin };
    Ok(Loaded { origin, name: path.display().to_string(), ..last })
}
