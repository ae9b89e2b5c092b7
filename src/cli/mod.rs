//! The command line: a file for each subcommand.

mod check;
mod completions;
mod console;
mod destinations;
mod explain;
mod fix;
mod generate;
mod hosted;
mod lint;
mod lsp;
#[cfg(unix)]
mod mutate;
mod output;
mod report;
mod study;
mod trial;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use greenrot_harness::process::start;
use greenrot_harness::stacks::with_deep_stacks;

use console::Exit;

const EXIT_CODES: &str = "\
Exit codes:
  0  nothing at or above --fail-on
  1  findings at or above it
  2  greenrot could not do its job: bad usage, or no test passed or was observed
  3  the test command failed; the report still covers the green tests";

/// Finds rotten green tests: tests that pass although an assertion in them never ran
#[derive(Parser)]
#[command(name = "greenrot", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show the checks that are broken on their face; run nothing
    #[command(after_help = lint::EXIT_CODES)]
    Lint(lint::Arguments),
    /// Run the project's tests once, and show each assertion that did not count
    #[command(after_help = EXIT_CODES)]
    Check(check::Arguments),
    /// Show the findings of the last run again, or judge saved runs together
    #[command(after_help = EXIT_CODES)]
    Report(report::Arguments),
    /// Repair the rotten tests of the last run, and rerun them
    #[command(after_help = fix::EXIT_CODES)]
    Fix(fix::Arguments),
    /// Show the functions that the tests run, but would not miss if their bodies were gone
    #[cfg(unix)]
    #[command(after_help = mutate::EXIT_CODES)]
    Mutate(mutate::Arguments),
    /// Say what a kind of finding means, and how to fix it
    Explain(explain::Arguments),
    /// Write JUnit tests for Java classes, by search
    Generate(generate::Arguments),
    /// Run a suite against a fixed and a faulty version, and say which tests detect the fault
    Trial(trial::Arguments),
    /// Count rotten tests over many projects' runs, as tables or CSV
    Study(study::Arguments),
    /// Serve findings to an editor, as a language server on standard input and output
    Lsp(lsp::Arguments),
    /// Print a script that completes greenrot's commands in a shell
    Completions(completions::Arguments),
}

/// Runs the `greenrot` command with the process's own arguments.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    greenrot_mutate::serve_if_asked();
    start();
    let command = Cli::parse().command;
    let result = with_deep_stacks(|| match command {
        Command::Lint(arguments) => lint::run(arguments),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Fix(arguments) => fix::run(arguments),
        #[cfg(unix)]
        Command::Mutate(arguments) => mutate::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Generate(arguments) => generate::run(arguments),
        Command::Trial(arguments) => trial::run(arguments),
        Command::Study(arguments) => study::run(arguments),
        Command::Completions(arguments) => completions::run(arguments, Cli::command()),
    });
    let exit = result.unwrap_or_else(|error| {
        console::error(&format!("{error:#}"));
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}
