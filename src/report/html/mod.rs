//! One page that needs nothing else. The findings are data in it, and its script shows them as text.

mod source;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{Report, Shown, log_safe_json, summary, without_colour, wording};
use crate::process;
use crate::review::Acceptance;
use crate::verdict::{Kind, Level};
use source::Sources;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// One helper can be rotten in every test of a suite.
const MOST_TESTS: usize = 100;
const MOST_SUBJECTS: usize = 100;

pub fn render(report: &Report) -> Result<String> {
    let mut sources = Sources::new(report);
    let mut all = report.shown_from(Level::Note);
    all.sort_by_key(|shown| Reverse(shown.entry.level()));
    let mut findings: Vec<_> = all.iter().map(|it| finding(report, it, &mut sources)).collect();
    findings.extend(report.review.accepted.iter().map(|accepted| {
        let mut row = finding(report, &Shown { entry: &accepted.entry, offer: None }, &mut sources);
        row["level"] = "accepted".into();
        row["id"] = format!("{}-accepted", accepted.entry.identity.fingerprint()).into();
        row["accepted"] = match &accepted.by {
            Acceptance::Baseline => format!("This {} is in the baseline.", accepted.entry.level()),
            Acceptance::Comment(why) => format!("A comment allows this: {why}"),
        }
        .into();
        row
    }));
    let notices = report.review.notices.iter();
    let notices = notices.map(|it| format!("{}: {}", report.place_of(it), it.message));
    let unobserved = report.review.unobserved.iter().map(|(cause, subjects)| {
        let named: Vec<_> = subjects.iter().take(MOST_SUBJECTS).collect();
        json!({"cause": cause, "count": subjects.len(), "subjects": named})
    });
    let kinds = Kind::value_variants();
    let gists: BTreeMap<_, _> =
        kinds.iter().map(|it| (it.to_string(), wording::gist(*it))).collect();
    let data = json!({
        "project": report.origin.project,
        "version": env!("CARGO_PKG_VERSION"),
        "command": process::display(&report.run.command),
        "failure": report.run.failure,
        "tests": summary::tests(report),
        "notes": report.notes,
        "kinds": kinds,
        "gists": gists,
        "findings": findings,
        "files": sources.into_lines(),
        "notices": notices.collect::<Vec<_>>(),
        "unobserved": unobserved.collect::<Vec<_>>(),
    });
    // Without a `<`, nothing in the data can end its element.
    let data = log_safe_json(&serde_json::to_string(&data)?).replace('<', "\\u003c");
    let page = PAGE
        .replace("/*style*/", STYLE)
        .replace("/*script*/", SCRIPT)
        .replace("<!--headline-->", &without_colour(&summary::headline(report)));
    Ok(page.replacen("/*data*/", &data, 1))
}

fn finding(report: &Report, shown: &Shown, sources: &mut Sources) -> Value {
    let (entry, start) = (shown.entry, report.start(shown.entry.at()));
    let (ranges, marks) = sources.excerpt(entry);
    json!({
        "id": entry.identity.fingerprint(),
        "kind": entry.kind(),
        "reason": entry.reason(),
        "level": entry.level(),
        "title": entry.title(),
        "help": shown.help(),
        "failure": entry.failure(),
        "path": start.path,
        "line": start.line,
        "function": entry.identity.key.function,
        "tests": report.test_ids(entry).take(MOST_TESTS).collect::<Vec<_>>(),
        "testCount": entry.tests().len(),
        "ranges": ranges,
        "marks": marks,
    })
}
