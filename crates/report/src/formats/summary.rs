//! The closing lines of a report: the counts, and what was not observed.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};
use greenrot_core::mutation::Mutation;
use greenrot_core::trace::{Scope, outcomes};
use greenrot_core::verdict::{Applicability, Level};
use greenrot_harness::display::{count, legible_line};
use greenrot_harness::process;
use greenrot_harness::run::Run;

use super::gaps::{self, Unobserved};
use super::report::{Report, Shown};
use crate::review::{Acceptance, Entry, NoticeKind, Review};

const MOST_CAUSES: usize = 6;
const MOST_NOTICES: usize = 10;
const MOST_SUBJECTS: usize = 2;

pub fn style(level: Level) -> Style {
    let color = match level {
        Level::Error => AnsiColor::BrightRed,
        Level::Warning => AnsiColor::Yellow,
        Level::Note => AnsiColor::BrightGreen,
    };
    color.on_default().bold()
}

/// `shown` is the findings that were printed above the summary, if any.
pub fn render(report: &Report, shown: &[Shown]) -> String {
    let entries = &report.review.entries;
    let bold = Style::new().bold();
    let mut lines = notices(report);
    lines.extend([String::new(), format!("{bold}greenrot{bold:#}: {}", headline(report))]);
    for kind in kinds(report) {
        let of_kind = entries.iter().filter(|it| it.kind() == kind);
        lines.push(format!("  {:<18} {}", legible_line(kind), levels(of_kind)));
    }
    lines.extend(accepted(report));
    lines.extend(repairs(report, shown));
    lines.extend(not_observed(report));
    lines.extend(partial(report));
    lines.extend(command_failure(report));
    if !report.notes && entries.iter().any(|entry| entry.level() == Level::Note) {
        // A bare `report` would drop the other runs, or the baseline.
        let is_plain = report.origin.merged == 0
            && !report.run.trace.scope.is_source()
            && report.run.trace.mutation.is_none()
            && report.review.accepted.is_empty();
        let how = if is_plain { "greenrot report --notes" } else { "--notes" };
        lines.push(format!("`{how}` shows the notes"));
    }
    lines.join("\n") + "\n"
}

/// "2 errors; 41 tests: 39 passed, 2 skipped"
pub fn headline(report: &Report) -> String {
    let total = nothing_found(report).unwrap_or_else(|| levels(report.review.entries.iter()));
    format!("{total}; {}", tests(report))
}

/// The headline if there is no finding. It says so if some tests were not run or not observed.
pub fn nothing_found(report: &Report) -> Option<String> {
    let Review { entries, accepted, .. } = report.review;
    entries.is_empty().then(|| {
        let new = if accepted.is_empty() { "" } else { "new " };
        let limit = if gaps::has_any(report) { " in what was observed" } else { "" };
        format!("no {new}findings{limit}")
    })
}

fn partial(report: &Report) -> Vec<String> {
    let words = if report.notes { gaps::partial(report) } else { gaps::partial_with_names(report) };
    let Some(mut words) = words else { return Vec::new() };
    if report.origin.merged > 1 && report.run.trace.mutation.is_none() {
        words += "; `--complete` says that these runs are the whole suite";
    }
    let names = report.review.left_out.iter().filter(|_| report.notes);
    let names = names.map(|name| format!("  {}", legible_line(name)));
    [format!("partial run: {words}")].into_iter().chain(names).collect()
}

/// The kinds that have findings: greenrot's own in their usual order, then those of analyzers.
pub fn kinds<'a>(report: &Report<'a>) -> Vec<&'a str> {
    let rank = |entry: &Entry| entry.finding().map_or(usize::MAX, |it| it.kind() as usize);
    let kinds: BTreeSet<_> = report.review.entries.iter().map(|it| (rank(it), it.kind())).collect();
    kinds.into_iter().map(|(_, kind)| kind).collect()
}

/// "accepted: 12 findings in the baseline, 1 finding by `allow` comments"
pub fn accepted(report: &Report) -> Option<String> {
    let accepted = &report.review.accepted;
    let in_baseline = accepted.iter().filter(|it| it.by == Acceptance::Baseline).count();
    let parts =
        [(in_baseline, "in the baseline"), (accepted.len() - in_baseline, "by `allow` comments")];
    let parts = parts.into_iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> =
        parts.map(|(number, how)| format!("{} {how}", count(number, "finding"))).collect();
    (!parts.is_empty()).then(|| format!("accepted: {}", parts.join(", ")))
}

pub fn command_failure(report: &Report) -> Option<String> {
    let failure = legible_line(report.run.failure.as_ref()?);
    let (command, style) =
        (legible_line(&process::display(&report.run.command)), style(Level::Error));
    if report.run.trace.mutation.is_some() {
        return Some(format!(
            "{style}`mutate` {failure}{style:#}; this report covers the functions that it had judged"
        ));
    }
    Some(format!(
        "{style}the test command {failure}{style:#} (`{command}`); this report covers the tests that passed"
    ))
}

fn repairs(report: &Report, shown: &[Shown]) -> Option<String> {
    let commands =
        [(Applicability::Fix, "greenrot fix"), (Applicability::Wake, "greenrot fix --wake")];
    let parts = commands.into_iter().filter_map(|(applicability, command)| {
        let offered = shown
            .iter()
            .filter_map(|it| it.offer.as_ref())
            .filter(|it| it.applicability == applicability);
        Some(offered.count())
            .filter(|it| *it > 0)
            .map(|number| format!("{number} with `{command}`"))
    });
    let parts: Vec<_> = parts.collect();
    let when = if report.run.trace.scope.is_source() { " after `greenrot check`" } else { "" };
    (!parts.is_empty()).then(|| format!("repairable{when}: {}", parts.join(", ")))
}

fn notices(report: &Report) -> Vec<String> {
    let style = style(Level::Warning);
    let most = if report.notes { usize::MAX } else { MOST_NOTICES };
    let mut lines = Vec::new();
    for kind in [NoticeKind::StaleBaseline, NoticeKind::UnusedAllow, NoticeKind::InvalidAllow] {
        let notices: Vec<_> = report.review.notices.iter().filter(|it| it.kind == kind).collect();
        lines.extend(notices.iter().take(most).map(|notice| {
            let (place, message) = (report.place_of(notice), legible_line(&notice.message));
            format!("{style}warning[{}]{style:#}: {place}: {message}", kind.name())
        }));
        if let hidden @ 1.. = notices.len().saturating_sub(most) {
            lines.push(format!("  and {hidden} more, which `--notes` shows"));
        }
        if kind == NoticeKind::StaleBaseline && !notices.is_empty() {
            lines.push("  `--write-baseline` takes stale entries out of the baseline".to_owned());
        }
    }
    if !lines.is_empty() {
        lines.insert(0, String::new());
    }
    lines
}

/// "2 errors, 1 note"
fn levels<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let mut counts = BTreeMap::new();
    for entry in entries {
        *counts.entry(entry.level()).or_insert(0) += 1;
    }
    let words = counts.into_iter().rev().map(|(level, number)| {
        let style = if level == Level::Note { Style::new() } else { style(level) };
        format!("{style}{}{style:#}", count(number, &level.to_string()))
    });
    words.collect::<Vec<_>>().join(", ")
}

/// "41 tests: 39 passed, 2 skipped", or the like for the functions of `mutate`.
pub fn tests(report: &Report) -> String {
    if let Some(mutation) = &report.run.trace.mutation {
        return functions(mutation);
    }
    let Run { model, trace, .. } = report.run;
    match &trace.scope {
        Scope::Suite => {}
        Scope::Source(paths) => {
            return format!("{} of test code read, and no test run", count(paths.len(), "file"));
        }
        Scope::Subset(subset) => {
            let since = format!("the changes since {}", legible_line(&subset.since));
            let own: Vec<_> = trace.tests.iter().filter(|it| subset.has_test(it, model)).collect();
            return match own.len() {
                0 if subset.files.is_empty() => format!("{since} touch no test"),
                0 => format!("no test ran that {since} touch"),
                tests => format!("{} that {since} touch: {}", count(tests, "test"), outcomes(own)),
            };
        }
    }
    let tests = &trace.tests;

    let cases: u64 =
        tests.iter().flat_map(|test| test.outcomes.values()).map(|it| u64::from(*it)).sum();
    let cases = match report.origin.merged {
        runs @ 2.. => format!(" ({cases} cases in {runs} runs)"),
        _ if cases == tests.len() as u64 => String::new(),
        _ => format!(" ({cases} cases)"),
    };
    format!("{}{cases}: {}", count(tests.len(), "test"), outcomes(tests))
}

/// "12 functions: 9 tested, 1 pseudo-tested, 2 skipped"
fn functions(mutation: &Mutation) -> String {
    let all = count(mutation.judgements.len(), "function");
    let since = if mutation.only_changed { " that the changes affect" } else { "" };
    let counts =
        mutation.counts().into_iter().map(|(it, number)| format!("{number} {}", it.words()));
    let counts = counts.collect::<Vec<_>>().join(", ");
    format!("{all}{since}{}{counts}", if counts.is_empty() { "" } else { ": " })
}

fn not_observed(report: &Report) -> Vec<String> {
    let unobserved = Unobserved::of(report);
    let (in_findings, unobserved) = (unobserved.in_findings(), unobserved.others);
    if unobserved.is_empty() {
        let is_whole = !gaps::is_partial(report) && report.run.trace.scope == Scope::Suite;
        let words = in_findings.or_else(|| is_whole.then(|| "nothing".into()));
        return words.map(|words| format!("not observed: {words}")).into_iter().collect();
    }
    let (most_causes, most_subjects) =
        if report.notes { (usize::MAX, usize::MAX) } else { (MOST_CAUSES, MOST_SUBJECTS) };
    let mut lines = vec![match in_findings {
        Some(in_findings) => format!("not observed: {in_findings}, and also:"),
        None => "not observed:".to_owned(),
    }];
    for (cause, subjects) in unobserved.iter().take(most_causes) {
        lines.push(format!("  {} ({})", legible_line(cause), subjects.len()));
        lines.extend(
            subjects.iter().take(most_subjects).map(|it| format!("    {}", legible_line(it))),
        );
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
