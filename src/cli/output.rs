//! The options that `check` and `report` share: how to show a run, and what to exit with.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Exit;
use crate::files::write_atomically;
use crate::process::Output;
use crate::report::{Format, Report};
use crate::run::Run;
use crate::verdict::{Level, judge};

#[derive(clap::Args)]
pub struct OutputArguments {
    /// The form of the report
    #[arg(long, value_name = "F", default_value = "terminal")]
    format: Format,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with 1 if there is a finding at or above this level
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,
    /// Show the notes too, and everything that was not observed
    #[arg(long)]
    notes: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Note,
    Warning,
    Error,
    Never,
}

impl OutputArguments {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    pub fn for_the_command(&self) -> Output {
        let stdout_is_taken = self.format != Format::Terminal && self.output.is_none();
        if stdout_is_taken { Output::ToStderr } else { Output::Inherit }
    }

    pub fn show(&self, run: &Run) -> Result<Exit> {
        let verdict = judge(&run.model, &run.trace);
        let threshold = match self.fail_on {
            FailOn::Note => Some(Level::Note),
            FailOn::Warning => Some(Level::Warning),
            FailOn::Error => Some(Level::Error),
            FailOn::Never => None,
        };
        let report = Report::new(run, &verdict, self.notes || threshold == Some(Level::Note));
        let text = report.render(self.format)?;
        match &self.output {
            Some(path) => {
                let plain = anstream::adapter::strip_str(&text).to_string();
                let text = if self.format == Format::Terminal { plain } else { text };
                write_atomically(path, text.as_bytes())?;
                write!(anstream::stderr(), "{}", report.summary()).ok();
            }
            None => print(&text)?,
        }
        let fails = |level| verdict.findings.iter().any(|finding| finding.level >= level);
        Ok(match (&run.failure, threshold.is_some_and(fails)) {
            (Some(_), _) => Exit::CommandFailed,
            (None, true) => Exit::Findings,
            (None, false) => Exit::Clean,
        })
    }
}

/// Keeps colours only where they are wanted. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
