//! GitLab's code quality report.

use anyhow::Result;
use greenrot_core::verdict::Level;
use serde_json::{Value, json};

use super::report::{Report, Shown};

pub fn render(report: &Report) -> Result<String> {
    let issues: Vec<_> = report.shown().iter().map(|shown| issue(report, shown)).collect();
    Ok(serde_json::to_string_pretty(&issues)? + "\n")
}

fn issue(report: &Report, shown: &Shown) -> Value {
    let (entry, start) = (shown.entry, report.start(shown.entry.at()));
    json!({
        "check_name": format!("greenrot/{}", entry.kind()),
        "description": report.sentences(shown).join("; "),
        "fingerprint": report.repository_fingerprint(entry),
        "severity": match entry.level() {
            Level::Error => "major",
            Level::Warning => "minor",
            Level::Note => "info",
        },
        "location": {"path": report.repository_path(start.path), "lines": {"begin": start.line}},
    })
}
