//! SARIF 2.1.0.

use anyhow::Result;
use clap::ValueEnum;
use greenrot_core::model::Span;
use greenrot_core::verdict::{Kind, Level};
use greenrot_harness::display::legible;
use greenrot_harness::process;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::report::{Guidance, Report, Shown};
use super::{gaps, summary};
use crate::review::Notice;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn render(report: &Report) -> Result<String> {
    let builtin = Kind::value_variants();
    let mut ids: Vec<_> = builtin.iter().map(Kind::to_string).collect();
    let mut rules: Vec<_> = builtin.iter().map(|kind| rule(report.guidance, *kind)).collect();
    for kind in summary::kinds(report) {
        if !ids.iter().any(|id| id == kind) {
            rules.push(json!({"id": kind}));
            ids.push(kind.to_owned());
        }
    }
    let results: Vec<_> = report.shown().iter().map(|it| result(report, it, &ids)).collect();
    let notices = report.review.notices.iter().map(|notice| notification(report, notice));
    let unobserved = gaps::Unobserved::of(report).others.into_iter().map(|(cause, subjects)| {
        json!({"level": "note", "message": message(&format!("not observed: {cause} ({})", subjects.len()))})
    });
    let partial = gaps::partial_with_names(report)
        .map(|it| json!({"level": "note", "message": message(&format!("partial run: {it}"))}));
    let failure = report.run.failure.iter().map(|failure| {
        json!({"level": "error", "message": message(&format!("the test command {failure}"))})
    });
    let document = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "greenrot",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [{
                "executionSuccessful": report.run.failure.is_none(),
                "toolExecutionNotifications": failure.chain(partial).chain(notices).chain(unobserved).collect::<Vec<_>>(),
                "properties": {"testCommand": process::display(&report.run.command)},
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn rule(guidance: Guidance, kind: Kind) -> Value {
    json!({
        "id": kind,
        "shortDescription": {"text": guidance.gist(kind)},
        "fullDescription": {"text": guidance.gist(kind)},
        "help": {"text": (guidance.page)(kind), "markdown": (guidance.page)(kind)},
    })
}

fn result(report: &Report, shown: &Shown, rule_ids: &[String]) -> Value {
    let (entry, at) = (shown.entry, shown.entry.at());
    let sites =
        entry.sites().iter().filter(|site| site.span != at.span).zip(1..).map(|(site, id)| {
            let place = physical(report, at.file, site.span);
            json!({"id": id, "physicalLocation": place, "message": message(entry.site_label())})
        });
    let text = report.sentences(shown).join("\n");
    json!({
        "ruleId": entry.kind(),
        "ruleIndex": rule_ids.iter().position(|id| id == entry.kind()),
        "level": match entry.level() {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
        },
        "message": message(&text),
        "locations": [{"physicalLocation": physical(report, at.file, at.span)}],
        "relatedLocations": sites.collect::<Vec<_>>(),
        "partialFingerprints": {"greenrot/v1": entry.identity.fingerprint()},
        "properties": {"reason": entry.reason(), "tests": report.test_ids(entry).collect::<Vec<_>>()},
    })
}

fn notification(report: &Report, notice: &Notice) -> Value {
    let whole_file = || json!({"artifactLocation": artifact(report, &notice.path)});
    let place = notice.at.map_or_else(whole_file, |at| physical(report, at.file, at.span));
    json!({
        "level": "warning",
        "message": message(&format!("{}: {}", notice.kind.name(), notice.message)),
        "locations": [{"physicalLocation": place}],
    })
}

fn physical(report: &Report, file: u32, span: Span) -> Value {
    let start = report.position(file, span.start);
    let end = report.position(file, report.first_line(file, span).end);
    json!({
        "artifactLocation": artifact(report, start.path),
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    })
}

fn artifact(report: &Report, path: &str) -> Value {
    let uri = utf8_percent_encode(&report.repository_path(path), NOT_IN_A_PATH).to_string();
    json!({"uri": uri, "uriBaseId": "%SRCROOT%"})
}

/// Escapes a message. Even in plain text, SARIF reads `[...]` as a link and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    let text = legible(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}
