//! The report for programs. Its fields are a contract: add to them, never change them.
//!
//! `schemas/report.schema.json` describes it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use greenrot_core::mutation::{Judgement, Replacement, Verdict};
use greenrot_core::trace::Scope;
use greenrot_core::trace::record::Outcome;
use greenrot_core::verdict::{Applicability, Level, What};
use greenrot_harness::display::without_colour;
use serde::Serialize;

use super::gaps;
use super::report::{Position, Report};
use crate::review::{Acceptance, Entry, NoticeKind};

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    command: &'a [String],
    /// How the test command failed, or null.
    command_failure: Option<&'a str>,
    runs: u32,
    parts: Vec<JsonPart>,
    partial: bool,
    left_out: &'a [String],
    findings: Vec<JsonFinding<'a>>,
    accepted: Vec<JsonAccepted<'a>>,
    notices: Vec<JsonNotice<'a>>,
    tests: Vec<JsonTest<'a>>,
    not_observed: Vec<NotObserved<'a>>,
    /// Only a report of `lint` has the files that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    linted: Option<&'a BTreeSet<String>>,
    /// The revision of `check --since`, unless every test was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<&'a str>,
    /// Only a report of `mutate` has these.
    #[serde(skip_serializing_if = "Option::is_none")]
    functions: Option<Vec<JsonFunction<'a>>>,
}

#[derive(Serialize)]
struct JsonFunction<'a> {
    path: &'a str,
    line: u32,
    name: &'a str,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    replacements: &'a [Replacement],
}

/// A part has no date here, so that rerunning the same tests gives an identical report.
#[derive(Serialize)]
struct JsonPart {
    name: Option<String>,
    command: Vec<String>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    kind: &'a str,
    reason: String,
    level: Level,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    help: &'a str,
    at: Position<'a>,
    sites: Vec<JsonSite<'a>>,
    tests: Vec<&'a str>,
    /// Positions in the document's `tests`. They are needed because two tests may share an id.
    test_indexes: &'a [u32],
    fix: Option<Applicability>,
    fingerprint: String,
}

#[derive(Serialize)]
struct JsonSite<'a> {
    #[serde(flatten)]
    position: Position<'a>,
    what: What,
}

#[derive(Serialize)]
struct JsonAccepted<'a> {
    by: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<&'a str>,
    finding: JsonFinding<'a>,
}

#[derive(Serialize)]
struct JsonNotice<'a> {
    kind: NoticeKind,
    path: &'a str,
    line: Option<u32>,
    message: &'a str,
}

#[derive(Serialize)]
struct JsonTest<'a> {
    id: &'a str,
    path: Option<&'a str>,
    outcome: Outcome,
    labels: BTreeSet<&'a str>,
    /// How many of its cases ended in each way.
    cases: &'a BTreeMap<Outcome, u32>,
}

#[derive(Serialize)]
struct NotObserved<'a> {
    cause: &'a str,
    subjects: &'a BTreeSet<String>,
}

pub fn render(report: &Report) -> Result<String> {
    let Report { run, review, .. } = report;
    let mut tests: Vec<_> = (report.tests_run().iter())
        .map(|test| JsonTest {
            id: &test.id,
            path: test.path.as_deref(),
            outcome: test.outcome(),
            labels: BTreeSet::new(),
            cases: &test.outcomes,
        })
        .collect();
    for entry in review.all() {
        for test in entry.tests_run() {
            tests[*test as usize].labels.insert(entry.kind());
        }
    }
    let findings = report.shown_from(Level::Note).into_iter().map(|shown| JsonFinding {
        fix: shown.offer.map(|offer| offer.applicability),
        ..finding(report, shown.entry)
    });
    let accepted = review.accepted.iter().map(|accepted| {
        let (by, why) = match &accepted.by {
            Acceptance::Baseline => ("baseline", None),
            Acceptance::Comment(why) => ("comment", Some(why.as_str())),
        };
        JsonAccepted { by, why, finding: finding(report, &accepted.entry) }
    });
    let notices = review.notices.iter().map(|notice| JsonNotice {
        kind: notice.kind,
        path: &notice.path,
        line: notice.at.map(|at| report.start(at).line),
        message: &notice.message,
    });
    let parts = report.parts().into_iter().map(|part| JsonPart {
        name: Some(part.name).filter(|name| !name.is_empty()),
        command: part.command,
    });
    let document =
        Document {
            schema: 1,
            command: &run.command,
            command_failure: run.failure.as_deref(),
            runs: report.origin.merged.max(1),
            parts: parts.collect(),
            partial: gaps::is_partial(report),
            left_out: &review.left_out,
            findings: findings.collect(),
            accepted: accepted.collect(),
            notices: notices.collect(),
            tests,
            not_observed: (review.unobserved.iter())
                .map(|(cause, subjects)| NotObserved { cause, subjects })
                .collect(),
            linted: if let Scope::Source(paths) = &run.trace.scope { Some(paths) } else { None },
            since: run.trace.scope.subset().map(|it| it.since.as_str()),
            functions: run.trace.mutation.as_ref().map(|mutation| {
                mutation.judgements.iter().map(|it| function(report, it)).collect()
            }),
        };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn function<'a>(report: &Report<'a>, judgement: &'a Judgement) -> JsonFunction<'a> {
    let Judgement { function: id, verdict, why, replacements, .. } = judgement;
    let function = report.run.model.function(*id);
    let Position { path, line, .. } = report.position(id.file, function.name_span.start);
    JsonFunction {
        path,
        line,
        name: &function.name,
        verdict: *verdict,
        reason: why.as_deref(),
        replacements,
    }
}

fn finding<'a>(report: &Report<'a>, entry: &'a Entry) -> JsonFinding<'a> {
    let position = |offset| report.position(entry.at().file, offset);
    JsonFinding {
        kind: entry.kind(),
        reason: entry.reason(),
        level: entry.level(),
        message: entry.title(),
        detail: entry.detail().map(without_colour),
        help: entry.help(),
        at: report.start(entry.at()),
        sites: (entry.sites().iter())
            .map(|site| JsonSite { position: position(site.span.start), what: site.what })
            .collect(),
        tests: report.test_ids(entry).collect(),
        test_indexes: entry.tests_run(),
        fix: None,
        fingerprint: entry.identity.fingerprint(),
    }
}
