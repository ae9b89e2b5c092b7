//! Workflow commands, which GitHub Actions shows as annotations on the changed lines.

use std::cmp::Reverse;

use greenrot_core::trace::WHOLE_PROJECT;
use greenrot_core::verdict::{Level, Location};
use greenrot_harness::display::{legible, log_safe, without_colour};

use super::report::{Report, is_whole_file};
use super::{gaps, summary};

/// GitHub keeps only the first few of a step's annotations, so errors come first. One cause can
/// make many `not-observed` findings, which must not crowd out the others.
pub fn render(report: &Report) -> String {
    let mut all = report.shown();
    all.sort_by_key(|shown| (Reverse(shown.entry.level()), gaps::is_unobserved(shown.entry)));
    let mut out = String::new();
    if let Some(failure) = summary::command_failure(report) {
        out += &command("error", &[("title", "greenrot".into())], &without_colour(&failure));
    }
    for shown in &all {
        let entry = shown.entry;
        let severity = match entry.level() {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "notice",
        };
        let mut properties = place(report, entry.at());
        properties.push(("title", format!("greenrot {}", entry.kind())));
        let message = report.sentences(shown).join("\n");
        out += &command(severity, &properties, &message);
    }
    for notice in &report.review.notices {
        let file = || vec![("file", report.repository_path(&notice.path))];
        let mut properties = notice.at.map_or_else(file, |at| place(report, at));
        properties.push(("title", format!("greenrot {}", notice.kind.name())));
        out += &command("warning", &properties, &notice.message);
    }
    out
}

fn place(report: &Report, at: Location) -> Vec<(&'static str, String)> {
    let start = report.start(at);
    if start.path == WHOLE_PROJECT {
        return Vec::new();
    } else if is_whole_file(at) {
        return vec![("file", report.repository_path(start.path)), ("line", "1".into())];
    }
    let end = report.position(at.file, report.first_line(at.file, at.span).end);
    vec![
        ("file", report.repository_path(start.path)),
        ("line", start.line.to_string()),
        ("col", start.column.to_string()),
        ("endLine", end.line.to_string()),
        ("endColumn", end.column.to_string()),
    ]
}

fn command(name: &str, properties: &[(&str, String)], message: &str) -> String {
    let data = |text: &str| legible(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let properties: Vec<_> =
        properties.iter().map(|(key, value)| format!("{key}={}", property(value))).collect();
    // GitHub has no escape for its older `##[` commands, so `log_safe` disarms those.
    let rest = format!("{name} {}::{}", properties.join(","), data(message));
    format!("::{}\n", log_safe(&rest))
}
