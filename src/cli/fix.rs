//! `greenrot fix`

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Context, Result};

use super::output::print;
use super::{Exit, say};
use crate::config::open_project;
use crate::fix::{Journal, Options, Session};
use crate::process::Heir;
use crate::project::root_of;
use crate::run::{Lock, Run, StateFolder};
use crate::verdict::Level;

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
    as_heir: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { dir, wake, todo, notes, diff, whole_suite, undo, as_heir } = arguments;
    let state = StateFolder::nearest(&root_of(&dir)?)?;
    let root = state.root();
    let lock = (!diff && !as_heir).then(|| state.lock_to_edit()).transpose()?;
    if undo {
        return put_back(root, as_heir);
    }
    let (project, configuration) = open_project(root)?;
    let findings_of = |run: &Run| crate::review::findings(run, &configuration.levels);
    let todo = todo.then_some(if notes { Level::Note } else { Level::Warning });
    let session =
        Session::new(&project, Options { wake, todo, whole_suite }, &findings_of, &progress);
    let summary = if diff {
        let (patch, summary) = session.preview()?;
        print_bytes(&crate::display::log_safe_patch(&patch)?)?;
        write!(anstream::stderr(), "{}", summary.render()).ok();
        summary
    } else {
        let undo = ["fix".as_ref(), "--undo".as_ref(), "--as-heir".as_ref(), root.as_os_str()];
        let _heir = Heir::running_greenrot(&undo, lock.as_ref().and_then(Lock::share));
        let summary = session.fix()?;
        print(&summary.render())?;
        summary
    };
    for (path, why) in &summary.refused {
        say("error", AnsiColor::Red, &format!("`{path}` was not edited: {why}"));
    }
    if let Some(error) = &summary.unsaved {
        let message = format!("the edits are kept, but not their run, so check again: {error:#}");
        say("warning", AnsiColor::Yellow, &message);
    }
    if let Some(error) = &summary.unrestored {
        say("warning", AnsiColor::Yellow, &format!("a report holds a rerun's results: {error:#}"));
    }
    Ok(match (summary.refused.is_empty(), summary.has_red_tests()) {
        (false, _) => Exit::Trouble,
        (true, true) => Exit::Findings,
        (true, false) => Exit::Clean,
    })
}

fn put_back(root: &Path, as_heir: bool) -> Result<Exit> {
    let paths = Journal::of(root).undo(|_| true)?;
    for path in &paths {
        progress(&format!("put `{path}` back as it was before a fix that never finished"));
    }
    if paths.is_empty() && !as_heir {
        progress("no file holds edits of a fix that never finished");
    }
    Ok(Exit::Clean)
}

/// For `check`, which edits no file, and so can only tell.
pub fn warn_of_unfinished_edits(root: &Path) {
    for file in Journal::of(root).edited().unwrap_or_default() {
        let message = format!(
            "`{}` holds edits of a fix that never finished; `greenrot fix --undo` takes them back",
            file.path
        );
        say("warning", AnsiColor::Yellow, &message);
    }
}

fn progress(message: &str) {
    say("greenrot", AnsiColor::Green, message);
}

/// A patch must keep every byte, even those that look like a colour code.
fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut out = std::io::stdout();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
