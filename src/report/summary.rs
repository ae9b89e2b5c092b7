//! The closing lines of a report: the counts, and what was not observed.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};

use super::{Report, count, printable};
use crate::process;
use crate::trace::Outcome;
use crate::verdict::{Finding, Level};

const MOST_CAUSES: usize = 6;
const MOST_SUBJECTS: usize = 2;

pub fn style(level: Level) -> Style {
    let color = match level {
        Level::Error => AnsiColor::BrightRed,
        Level::Warning => AnsiColor::Yellow,
        Level::Note => AnsiColor::BrightGreen,
    };
    color.on_default().bold()
}

pub fn render(report: &Report) -> String {
    let findings = &report.verdict.findings;
    let bold = Style::new().bold();
    let total = if findings.is_empty() { "no findings".into() } else { levels(findings.iter()) };
    let mut lines =
        vec![String::new(), format!("{bold}greenrot{bold:#}: {total}; {}", tests(report))];
    let kinds: BTreeSet<_> = findings.iter().map(Finding::kind).collect();
    for kind in &kinds {
        lines.push(format!(
            "  {kind:<18} {}",
            levels(findings.iter().filter(|it| it.kind() == *kind))
        ));
    }
    lines.extend(not_observed(report));
    if let Some(failure) = &report.run.failure {
        let command = process::display(&report.run.command);
        let (command, style) = (printable(&command), style(Level::Error));
        lines.push(format!(
            "{style}the test command {failure}{style:#} (`{command}`); this report covers the tests that passed"
        ));
    }
    if !report.notes && findings.iter().any(|finding| finding.level == Level::Note) {
        lines.push("`greenrot report --notes` shows the notes".to_owned());
    }
    lines.join("\n") + "\n"
}

/// "2 errors, 1 note"
fn levels<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut counts = BTreeMap::new();
    for finding in findings {
        *counts.entry(finding.level).or_insert(0) += 1;
    }
    let words = counts.into_iter().rev().map(|(level, number)| {
        let style = if level == Level::Note { Style::new() } else { style(level) };
        format!("{style}{}{style:#}", count(number, &level.to_string()))
    });
    words.collect::<Vec<_>>().join(", ")
}

/// "41 tests: 39 passed, 2 skipped"
fn tests(report: &Report) -> String {
    let tests = &report.run.trace.tests;
    let outcomes = [
        (Outcome::Passed, "passed"),
        (Outcome::Failed, "failed"),
        (Outcome::Unfinished, "unfinished"),
        (Outcome::Skipped, "skipped"),
        (Outcome::ExpectedFailure, "expected to fail"),
    ];
    let parts = outcomes.into_iter().filter_map(|(outcome, word)| {
        let number = tests.iter().filter(|test| test.outcome() == outcome).count();
        (number > 0).then(|| format!("{number} {word}"))
    });
    let cases: u32 = tests.iter().flat_map(|test| test.outcomes.values()).sum();
    let cases =
        if cases as usize == tests.len() { String::new() } else { format!(" ({cases} cases)") };
    format!("{}{cases}: {}", count(tests.len(), "test"), parts.collect::<Vec<_>>().join(", "))
}

fn not_observed(report: &Report) -> Vec<String> {
    let unobserved = &report.verdict.unobserved;
    if unobserved.is_empty() {
        return vec!["not observed: nothing".to_owned()];
    }
    let (most_causes, most_subjects) =
        if report.notes { (usize::MAX, usize::MAX) } else { (MOST_CAUSES, MOST_SUBJECTS) };
    let mut lines = vec!["not observed:".to_owned()];
    for (cause, subjects) in unobserved.iter().take(most_causes) {
        lines.push(format!("  {} ({})", printable(cause), subjects.len()));
        lines
            .extend(subjects.iter().take(most_subjects).map(|it| format!("    {}", printable(it))));
        if let (Some(last), hidden @ 1..) =
            (lines.last_mut(), subjects.len().saturating_sub(most_subjects))
        {
            *last += &format!(", and {hidden} more");
        }
    }
    if let hidden @ 1.. = unobserved.len().saturating_sub(most_causes) {
        lines.push(format!("  and {}", count(hidden, "more cause")));
    }
    lines
}
