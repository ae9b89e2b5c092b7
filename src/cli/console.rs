//! The console output and the exit codes that all subcommands share.

use std::io::{ErrorKind, Write};

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use greenrot_harness::display::printable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Clean = 0,
    Findings = 1,
    Trouble = 2,
    CommandFailed = 3,
}

/// Prints a labelled message of greenrot's own to standard error.
pub fn say(label: &str, color: AnsiColor, message: &str) {
    let style = color.on_default().bold();
    let message = printable(message);
    // With standard error closed there is nobody left to tell.
    writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}").ok();
}

/// Prints to standard output, and strips colour codes where they are not wanted, as in a pipe.
pub fn print(text: &str) -> Result<()> {
    write_out(anstream::stdout(), text.as_bytes())
}

/// A broken pipe is not an error, because a reader such as `head` may stop early.
pub fn write_out(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn progress(message: &str) {
    say("greenrot", AnsiColor::Green, message);
}

pub fn warn(message: &str) {
    say("warning", AnsiColor::Yellow, message);
}

pub fn error(message: &str) {
    say("error", AnsiColor::Red, message);
}
