//! Starts the test command as the user's shell would, waits for it, and cleans up after it.

mod ending;
mod launch;

#[cfg_attr(not(unix), path = "portable.rs")]
mod platform;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

pub use ending::Ending;
pub use launch::{Folders, Launch, Selection, program_name};
pub use platform::{CleanupGuard, start};
#[cfg(unix)]
pub use platform::{catching_signals, descendants, own_program};

/// Where the command's standard output goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output<'a> {
    Inherit,
    /// The output goes to standard error, so that standard output holds only the report.
    ToStderr,
    /// Standard output and standard error both go to this file.
    Log(&'a Path),
}

pub fn run(launch: &Launch, dir: &Path, output: Output) -> Result<Ending> {
    let (program, arguments) = launch.command.split_first().context("the test command is empty")?;
    let found = find(program, launch, dir)?;
    let log = if let Output::Log(path) = output {
        let log = std::fs::File::create(path).and_then(|log| Ok((log.try_clone()?, log)));
        Some(log.with_context(|| format!("cannot write `{}`", path.display()))?)
    } else {
        None
    };
    let set_up = |command: &mut Command| {
        command.args(arguments).current_dir(dir).env("PWD", dir).envs(launch.env.iter().cloned());
        if let Some((stdout, stderr)) = log {
            // Close stdin, or a debugger or a prompt that nobody can see would wait for ever.
            command.stdin(std::process::Stdio::null()).stdout(stdout).stderr(stderr);
        } else if output == Output::ToStderr {
            command.stdout(std::io::stderr());
        }
    };
    platform::run(&found, set_up)
        .with_context(|| format!("cannot start the test command `{}`", program.display()))
}

/// Has the effect of a SIGTERM from outside: it stops the test command, or else this process.
pub fn interrupt_self() {
    #[cfg(unix)]
    // SAFETY: these calls touch no memory.
    unsafe {
        libc::kill(libc::getpid(), libc::SIGTERM);
    }
    #[cfg(not(unix))]
    std::process::exit(2);
}

/// Quotes a command so that it can be pasted into a shell.
pub fn display(command: &[String]) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,@+%".contains(c);
    let words = command.iter().map(|word| match shlex::try_quote(word) {
        Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted,
        _ => word.into(),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Finds the program. A relative path is tried in the project first, then in the current folder.
fn find(program: &OsStr, launch: &Launch, dir: &Path) -> Result<PathBuf> {
    let search = |dir: &Path| which::which_in(program, launch.var("PATH"), dir).ok();
    if let Some(found) = search(dir).or_else(|| search(&std::env::current_dir().ok()?)) {
        return Ok(found);
    }
    let name = program.display();
    if dir.join(program).is_file() {
        bail!("the test command `{name}` is not on PATH, or is not executable");
    } else if name.to_string().contains(' ') {
        bail!("there is no command `{name}`; give its words apart, with no quotes around them all");
    }
    bail!("there is no command `{name}`")
}
