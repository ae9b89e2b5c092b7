//! The report for programs. Its fields are a contract: add to them, never change them.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::{Position, Report, wording};
use crate::trace::Outcome;
use crate::verdict::{Finding, Kind, Level, Reason, What};

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    command: &'a [String],
    /// How the test command failed, or null.
    command_failure: Option<&'a str>,
    findings: Vec<JsonFinding<'a>>,
    tests: Vec<JsonTest<'a>>,
    not_observed: Vec<NotObserved<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    kind: Kind,
    reason: Reason,
    level: Level,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    at: Position<'a>,
    sites: Vec<JsonSite<'a>>,
    tests: Vec<&'a str>,
}

#[derive(Serialize)]
struct JsonSite<'a> {
    #[serde(flatten)]
    position: Position<'a>,
    what: What,
}

#[derive(Serialize)]
struct JsonTest<'a> {
    id: &'a str,
    outcome: Outcome,
    labels: BTreeSet<String>,
    /// How many of its cases ended in each way.
    cases: &'a std::collections::BTreeMap<Outcome, u32>,
}

#[derive(Serialize)]
struct NotObserved<'a> {
    cause: &'a str,
    subjects: &'a BTreeSet<String>,
}

pub fn render(report: &Report) -> Result<String> {
    let Report { run, verdict, .. } = report;
    let mut tests: Vec<_> = (run.trace.tests.iter())
        .map(|test| JsonTest {
            id: &test.id,
            outcome: test.outcome(),
            labels: BTreeSet::new(),
            cases: &test.outcomes,
        })
        .collect();
    for finding in &verdict.findings {
        for test in &finding.tests {
            tests[*test as usize].labels.insert(finding.kind().to_string());
        }
    }
    let document = Document {
        schema: 1,
        command: &run.command,
        command_failure: run.failure.as_deref(),
        findings: verdict.findings.iter().map(|it| finding(report, it)).collect(),
        tests,
        not_observed: (verdict.unobserved.iter())
            .map(|(cause, subjects)| NotObserved { cause, subjects })
            .collect(),
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn finding<'a>(report: &Report<'a>, finding: &'a Finding) -> JsonFinding<'a> {
    let position = |offset| report.position(finding.at.file, offset);
    JsonFinding {
        kind: finding.kind(),
        reason: finding.reason,
        level: finding.level,
        message: wording::title(finding),
        detail: finding.detail.as_deref(),
        at: position(finding.at.span.start),
        sites: (finding.sites.iter())
            .map(|site| JsonSite { position: position(site.span.start), what: site.what })
            .collect(),
        tests: report.test_ids(finding).collect(),
    }
}
