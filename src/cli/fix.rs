//! `greenrot fix`

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anstyle::AnsiColor;
use anyhow::{Context, Result};

use super::output::print;
use super::{Exit, say};
use crate::config::open_project;
use crate::fix::{Options, Session};
use crate::project::root_of;
use crate::run::{Run, StateFolder};
use crate::verdict::Level;

pub const EXIT_CODES: &str = "\
Exit codes:
  0  no woken test fails
  1  a woken test fails: it hid a bug or a wrong expectation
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
    /// Rerun every test, and not just those of the edited files
    #[arg(long, conflicts_with = "diff")]
    whole_suite: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let Arguments { dir, wake, todo, notes, diff, whole_suite } = arguments;
    let last_run = StateFolder::nearest(&root_of(&dir)?)?.last_run();
    let root = last_run.ancestors().nth(2).context("the last run is in no project")?;
    let (project, configuration) = open_project(root)?;
    let findings_of = |run: &Run| crate::review::findings(run, &configuration.levels);
    let progress = |message: &str| say("greenrot", AnsiColor::Green, message);
    let todo = todo.then_some(if notes { Level::Note } else { Level::Warning });
    let session =
        Session::new(&project, Options { wake, todo, whole_suite }, &findings_of, &progress);
    let summary = if diff {
        let (patch, summary) = session.preview()?;
        print_bytes(&patch)?;
        write!(anstream::stderr(), "{}", summary.render()).ok();
        summary
    } else {
        let summary = session.fix()?;
        print(&summary.render())?;
        summary
    };
    for (path, why) in &summary.refused {
        say("error", AnsiColor::Red, &format!("`{path}` was not edited: {why}"));
    }
    Ok(match (summary.refused.is_empty(), summary.has_red_tests()) {
        (false, _) => Exit::Trouble,
        (true, true) => Exit::Findings,
        (true, false) => Exit::Clean,
    })
}

/// A patch must keep every byte, even those that look like a colour code.
fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut out = std::io::stdout();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
