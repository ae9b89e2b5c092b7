//! `greenrot fix`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use greenrot_core::verdict::Level;
use greenrot_harness::config::open_project;
use greenrot_harness::display::log_safe_patch;
use greenrot_harness::process::CleanupGuard;
use greenrot_harness::project::root_of;
use greenrot_harness::run::{Lock, Run, StateFolder};
use greenrot_repair::fix::{Journal, Options, Session};
use greenrot_report::review::findings;

use super::console::{self, Exit, print, write_out};
use crate::languages::LANGUAGES;

pub const EXIT_CODES: &str = "\
Exit codes:
  0  no woken assertion fails
  1  a woken assertion fails: it hid a bug or a wrong expectation
  2  greenrot could not do its job: there is no run, or a file has changed since";

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, where `greenrot check` ran
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Also make the edits that let an assertion count, which may turn its test red
    #[arg(long)]
    wake: bool,
    /// Put a TODO comment above each error and warning that is left
    #[arg(long)]
    todo: bool,
    /// Put one above each note too
    #[arg(long, requires = "todo")]
    notes: bool,
    /// Print the edits as a patch; write nothing, and run no test
    #[arg(long)]
    diff: bool,
    /// Run every test in each rerun, and not only in the last
    #[arg(long, conflicts_with = "diff")]
    whole_suite: bool,
    /// Only put back the files of a fix that never finished
    #[arg(long, conflicts_with_all = ["wake", "todo", "diff", "whole_suite"])]
    undo: bool,
    /// The fix that started this process has died, and has left it the lock
    #[arg(long, hide = true, requires = "undo")]
    after_kill: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { dir, wake, todo, notes, diff, whole_suite, undo, after_kill } = arguments;
    let state = StateFolder::nearest(&root_of(&dir)?)?;
    let root = state.root();
    let lock = (!diff && !after_kill).then(|| state.lock_to_edit()).transpose()?;
    if undo {
        return put_back(root, after_kill);
    }
    let (project, configuration) = open_project(root)?;
    let findings_of = |run: &Run| findings(run, &configuration.levels);
    let todo = todo.then_some(if notes { Level::Note } else { Level::Warning });
    let session = Session::new(
        LANGUAGES,
        &project,
        Options { wake, todo, whole_suite },
        &findings_of,
        &console::progress,
    );
    let summary = if diff {
        let (patch, summary) = session.preview()?;
        // A patch must keep every byte, even those that look like a colour code.
        write_out(std::io::stdout(), &log_safe_patch(&patch)?)?;
        write!(anstream::stderr(), "{}", summary.render()).ok();
        summary
    } else {
        let undo = ["fix".as_ref(), "--undo".as_ref(), "--after-kill".as_ref(), root.as_os_str()];
        let _cleanup = CleanupGuard::running_greenrot(&undo, lock.as_ref().and_then(Lock::share));
        let summary = session.fix()?;
        print(&summary.render())?;
        summary
    };
    for (path, why) in &summary.refused {
        console::error(&format!("`{path}` was not edited: {why}"));
    }
    if let Some(error) = &summary.unsaved {
        let message = format!("the edits are kept, but not their run, so check again: {error:#}");
        console::warn(&message);
    }
    if let Some(error) = &summary.unrestored {
        console::warn(&format!("a report holds a rerun's results: {error:#}"));
    }
    Ok(match (summary.refused.is_empty(), summary.has_red_tests()) {
        (false, _) => Exit::Trouble,
        (true, true) => Exit::Findings,
        (true, false) => Exit::Clean,
    })
}

fn put_back(root: &Path, after_kill: bool) -> Result<Exit> {
    let paths = Journal::of(root).undo(|_| true)?;
    for path in &paths {
        console::progress(&format!("put `{path}` back as it was before a fix that never finished"));
    }
    if paths.is_empty() && !after_kill {
        console::progress("no file holds edits of a fix that never finished");
    }
    Ok(Exit::Clean)
}

/// Warns about the edits of an unfinished fix. `check` never edits files, so it cannot undo them.
pub fn warn_of_unfinished_edits(root: &Path) {
    for file in Journal::of(root).edited().unwrap_or_default() {
        let message = format!(
            "`{}` holds edits of a fix that never finished; `greenrot fix --undo` takes them back",
            file.path
        );
        console::warn(&message);
    }
}
