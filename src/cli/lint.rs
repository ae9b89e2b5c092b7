//! `greenrot lint`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueHint;
use greenrot_core::model::File;
use greenrot_harness::config::{open_project, root_around};
use greenrot_harness::lint::lint;
use greenrot_harness::project::{relative_path, root_of};
use greenrot_harness::run::Origin;

use super::console::{self, Exit};
use super::output::OutputArguments;
use crate::languages::LANGUAGES;

pub const EXIT_CODES: &str = "\
Exit codes:
  0  nothing at or above --fail-on
  1  findings at or above it
  2  greenrot could not do its job: bad usage, a folder without test code, or a test file that does not parse";

#[derive(clap::Args)]
#[command(mut_arg("save", |it| it.hide(true)), mut_arg("notes", |it| it.help("Show the notes too")))]
pub struct Arguments {
    /// Files or folders; those that are no test code are passed over
    #[arg(default_value = ".", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn run(Arguments { paths, output }: Arguments) -> Result<Exit> {
    ensure!(!output.saves(), "`lint` runs no test, so it has no run to save");
    let _destinations = output.claim(&[])?;
    let (here, front_ends) = (root_of(Path::new("."))?, LANGUAGES.front_ends());
    let (mut roots, mut projects) = <(BTreeMap<_, PathBuf>, BTreeMap<_, Vec<_>>)>::default();
    for given in paths {
        let path = dunce::canonicalize(&given)
            .with_context(|| format!("cannot open `{}`", given.display()))?;
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let root = roots
            .entry(folder.to_owned())
            .or_insert_with(|| root_around(folder, &here, &front_ends));
        projects.entry(root.clone()).or_default().push(path);
    }
    ensure!(
        projects.len() == 1 || output.can_repeat(),
        "these paths are in {} projects, and this report can hold one; lint each by itself",
        projects.len()
    );
    let mut worst = Exit::Clean;
    for (root, paths) in &projects {
        if *root != here {
            console::progress(&format!(
                "paths are relative to `{}`",
                root.strip_prefix(&here).unwrap_or(root).display()
            ));
        }
        worst = worst.max(lint_project(root, paths, output.clone())?);
    }
    Ok(worst)
}

fn lint_project(root: &Path, paths: &[PathBuf], output: OutputArguments) -> Result<Exit> {
    let (project, configuration) = open_project(root)?;
    let presenter = output.prepare(&configuration)?;
    let given: BTreeSet<_> = paths.iter().filter_map(|it| relative_path(root, it)).collect();
    let is_wanted = |path: &str| {
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders.chain(["", path]).any(|it| given.contains(it))
    };
    let front_ends = LANGUAGES.front_ends();
    let run = lint(&project, &front_ends, is_wanted);
    let files = || run.model.files.iter().filter(|file| is_wanted(&file.path));
    if let Some(folder) = paths.iter().find(|it| it.is_dir()).filter(|_| files().next().is_none()) {
        bail!(
            "found no test code in `{}`; if there is some, name its folder in the `test-roots` setting",
            folder.display()
        );
    }
    let exit = presenter.present(&run, &Origin::of(root, &configuration.levels))?;
    // Other files that do not parse are often a suite's samples of bad input.
    let should_parse = |file: &&File| {
        let name = file.path.rsplit('/').next().unwrap_or_default().to_lowercase();
        front_ends.iter().any(|it| it.reads(&file.path))
            && (given.contains(&file.path) || name.contains("test") || name.contains("spec"))
    };
    let unread: Vec<_> =
        files().filter(|file| file.problem.is_some()).filter(should_parse).collect();
    if let [first, rest @ ..] = &unread[..] {
        let others =
            if rest.is_empty() { String::new() } else { format!(", nor {} more", rest.len()) };
        console::error(&format!(
            "could not read `{}`{others}; if it is meant to be broken, name it in the `exclude` setting",
            first.path
        ));
    }
    let exit = if unread.is_empty() { exit } else { Exit::Trouble };
    // Freeing a large model takes a tenth of the time.
    std::mem::forget(run);
    Ok(exit)
}
