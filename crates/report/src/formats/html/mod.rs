//! A self-contained HTML page. The findings are embedded as JSON, and a script renders them.

mod sites;
mod source;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use clap::ValueEnum;
use greenrot_core::verdict::{Kind, Level};
use greenrot_harness::display::{legible, log_safe_json, without_colour};
use greenrot_harness::process;
use serde_json::{Value, json};

use super::gaps::{self, Unobserved};
use super::report::{Report, Shown, is_whole_file};
use super::summary;
use crate::review::Acceptance;
use source::Sources;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/header.js"),
    include_str!("script/search.js"),
    include_str!("script/detail.js"),
    include_str!("script/address.js"),
    include_str!("script/page.js"),
);

pub fn render(report: &Report) -> Result<String> {
    let mut sources = Sources::new(report);
    let findings = findings(report, &mut sources);
    let notices = report.review.notices.iter();
    let notices = notices.map(|it| format!("{}: {}", report.place_of(it), legible(&it.message)));
    let kinds = Kind::value_variants();
    let gists: BTreeMap<_, _> =
        kinds.iter().map(|it| (it.to_string(), report.guidance.gist(*it))).collect();
    let parts = report.parts().into_iter().map(|part| {
        let command = process::display(&part.command);
        json!({"name": legible(&part.name), "command": legible(&command), "date": part.date})
    });
    let tests = report.tests_run().iter();
    let tests = tests.map(|test| json!([legible(&test.id), test.outcome(), test.path]));
    let left_out = report.review.left_out.iter().map(|it| legible(it));
    let data = json!({
           "project": report.origin.project,
           "version": env!("CARGO_PKG_VERSION"),
           "runs": (report.origin.merged as usize).max(report.parts().len()),
           "parts": parts.collect::<Vec<_>>(),
           "failure": report.run.failure.as_deref().map(legible).map(|failure| match report.run.trace.mutation {
    Some(_) => format!("This run {failure}. The report covers the functions that it had judged."),
    None => format!("The test command {failure}. This report covers the tests that passed."),
    }),
           "partial": gaps::partial(report),
           "leftOut": left_out.collect::<Vec<_>>(),
           "unobserved": unobserved(report),
           "nothingFound": summary::nothing_found(report),
           "totals": summary::tests(report),
           "tests": tests.collect::<Vec<_>>(),
           "notes": report.notes,
           "kinds": kinds,
           "gists": gists,
           "findings": findings,
           "files": sources.into_lines(),
           "notices": notices.collect::<Vec<_>>(),
       });
    // Escaping `<` keeps the data from closing its `<script>` element.
    let data = log_safe_json(&serde_json::to_string(&data)?).replace('<', "\\u003c");
    let page = PAGE
        .replace("/*style*/", STYLE)
        .replace("/*script*/", SCRIPT)
        .replace("<!--headline-->", &without_colour(&summary::headline(report)));
    Ok(page.replacen("/*data*/", &data, 1))
}

/// Lists the findings with the worst first, and the accepted ones last.
fn findings(report: &Report, sources: &mut Sources) -> Vec<Value> {
    let mut all = report.shown_from(Level::Note);
    all.sort_by_key(|shown| Reverse(shown.entry.level()));
    let mut findings: Vec<_> = all.iter().map(|it| finding(report, it, sources)).collect();
    // Comments and the baseline can each accept a part of one finding, so ids need a suffix.
    let mut parts = BTreeMap::new();
    findings.extend(report.review.accepted.iter().map(|accepted| {
        let mut row = finding(report, &Shown { entry: &accepted.entry, offer: None }, sources);
        let fingerprint = accepted.entry.identity.fingerprint();
        let part = *parts.entry(fingerprint.clone()).and_modify(|it| *it += 1).or_insert(1);
        let suffix = if part == 1 { String::new() } else { format!("-{part}") };
        row["level"] = "accepted".into();
        row["id"] = format!("{fingerprint}-accepted{suffix}").into();
        row["accepted"] = match &accepted.by {
            Acceptance::Baseline => format!("This {} is in the baseline.", accepted.entry.level()),
            Acceptance::Comment(why) => format!("A comment allows this: {}", legible(why)),
        }
        .into();
        row
    }));
    findings
}

fn finding(report: &Report, shown: &Shown, sources: &mut Sources) -> Value {
    let (entry, start) = (shown.entry, report.start(shown.entry.at()));
    json!({
        "id": entry.identity.fingerprint(),
        "kind": entry.kind(),
        "reason": entry.reason(),
        "level": entry.level(),
        "title": legible(&entry.title()),
        "cause": is_whole_file(entry.at()).then(|| legible(entry.cause_label())),
        "help": shown.help().as_deref().map(legible),
        "failure": entry.failure().map(legible),
        "path": start.path,
        "place": report.short_place(entry.at()).as_deref().map(legible),
        "line": (!is_whole_file(entry.at())).then_some(start.line),
        "function": entry.identity.key.function,
        "tests": entry.tests_run(),
        "source": sources.excerpt(entry),
    })
}

fn unobserved(report: &Report) -> Value {
    let unobserved = Unobserved::of(report);
    let others = unobserved.others.iter().map(|(cause, subjects)| {
        let subjects: Vec<_> = subjects.iter().map(|it| legible(it)).collect();
        json!({"cause": legible(cause), "subjects": subjects})
    });
    json!({"inAll": unobserved.in_all(), "others": others.collect::<Vec<_>>()})
}
