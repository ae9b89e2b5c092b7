//! An analyzer and an output of one's own.
//!
//! `cargo run --example repeated_assertions -- DIR [COMMAND...]` checks a project, also for an
//! assertion that repeats the one before it, and lists the findings for an editor's error list.

use std::io::Write;
use std::process::ExitCode;

use greenrot::{Analyzer, Check, Level, Output, Remark, Report, Result, Test};

/// The second of two like lines was most likely copied, and meant to be changed.
pub struct RepeatedAssertions;

impl Analyzer for RepeatedAssertions {
    fn analyze(&self, test: &Test) -> Vec<Remark> {
        let mut assertions = test.assertions();
        assertions.retain(|assertion| assertion.ran == Some(true) && !assertion.in_helper);
        let pairs = assertions.windows(2).map(|pair| (pair[0].code, pair[1].code));
        pairs
            .filter(|(first, next)| first.text() == next.text() && first.line() + 1 == next.line())
            .map(|(_, next)| {
                Remark::new(
                    "repeated-assertion",
                    Level::Warning,
                    next,
                    "this repeats the line above",
                )
                .help("change it, or remove it")
            })
            .collect()
    }
}

/// `path:line: level: message [kind]`, as compilers write it.
pub struct ErrorList;

impl Output for ErrorList {
    fn write(&self, report: &Report, out: &mut dyn Write) -> Result<()> {
        for finding in report.findings().filter(|finding| finding.level() > Level::Note) {
            let (path, line) = (finding.at().path().escape_debug(), finding.at().line());
            let (level, message, kind) = (finding.level(), finding.message(), finding.kind());
            writeln!(out, "{path}:{line}: {level}: {message} [{kind}]")?;
        }
        Ok(())
    }
}

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let dir = arguments.next().ok_or("usage: repeated_assertions DIR [COMMAND...]")?;
    let run = Check::new(dir).command(arguments).run()?;
    let report = run.analyze(&[&RepeatedAssertions]);
    ErrorList.write(&report, &mut std::io::stdout())?;
    let fails = report.findings().any(|finding| finding.level() == Level::Error);
    Ok(if fails || run.failure().is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
