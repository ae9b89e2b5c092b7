//! What a report does not cover: the tests that did not run, and what no probe watched.

use std::collections::BTreeSet;

use greenrot_core::trace::WHOLE_PROJECT;
use greenrot_core::verdict::Kind;
use greenrot_harness::display::{count, legible_line, some_of};
use rustc_hash::FxHashMap;

use super::report::{Report, Shown};
use crate::review::Entry;

const MOST_LEFT_OUT: usize = 2;

/// What was not observed, with each test or file counted only once.
pub struct Unobserved<'a> {
    /// The passing tests of the `not-observed` findings, accepted or not.
    tests: usize,
    /// The paths of those findings that name no test.
    paths: BTreeSet<&'a str>,
    /// The subjects that no finding covers, grouped by cause.
    pub others: Vec<(&'a str, Vec<&'a str>)>,
    /// What one of those subjects is called, and what several are.
    nouns: [&'static str; 2],
}

impl<'a> Unobserved<'a> {
    pub fn of(report: &Report<'a>) -> Self {
        let entries = || report.review.all().filter(|entry| is_unobserved(entry));
        let path = |entry: &Entry| report.start(entry.at()).path;
        let tests: BTreeSet<_> = entries().flat_map(Entry::tests).collect();
        let mut reported: BTreeSet<_> = entries().map(path).collect();
        let spots = report.run.trace.blind_spots.iter().filter(|it| reported.contains(&*it.path));
        let parts_of_files: Vec<_> = spots.map(|spot| spot.subject.as_str()).collect();
        reported.extend(entries().flat_map(|entry| report.test_ids(entry)).chain(parts_of_files));
        let others = report.review.unobserved.iter().filter_map(|(cause, subjects)| {
            let subjects = subjects.iter().map(String::as_str);
            let subjects: Vec<_> = subjects.filter(|it| !reported.contains(it)).collect();
            (!subjects.is_empty()).then_some((cause.as_str(), subjects))
        });
        let paths = entries().filter(|entry| entry.tests().is_empty()).map(path).collect();
        let nouns = match report.run.trace.mutation {
            Some(_) => ["function, test or file", "functions, tests or files"],
            None => ["test or file", "tests or files"],
        };
        Self { tests: tests.len(), paths, others: others.collect(), nouns }
    }

    /// "20 passing tests, 1 file", if there are `not-observed` findings.
    pub fn in_findings(&self) -> Option<String> {
        let has_no_file = self.paths.contains(WHOLE_PROJECT);
        let files = self.paths.len() - usize::from(has_no_file);
        let parts = [(self.tests, "passing test"), (files, "file")].into_iter();
        let parts = parts.filter(|(number, _)| *number > 0).map(|(it, noun)| count(it, noun));
        let parts: Vec<_> = parts.chain(has_no_file.then(|| "a part of the run".into())).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// "20 passing tests, and 3 other tests or files", if anything was not observed.
    pub fn in_all(&self) -> Option<String> {
        let others: BTreeSet<_> = self.others.iter().flat_map(|(_, subjects)| subjects).collect();
        let noun = self.nouns[usize::from(others.len() != 1)];
        match (self.in_findings(), others.len()) {
            (in_findings, 0) => in_findings,
            (None, number) => Some(format!("{number} {noun}")),
            (Some(in_findings), number) => {
                Some(format!("{in_findings}, and {number} other {noun}"))
            }
        }
    }
}

pub fn is_unobserved(entry: &Entry) -> bool {
    entry.finding().is_some_and(|finding| finding.kind() == Kind::NotObserved)
}

/// Why a finding's code was not watched, without the classes that its label may name first.
pub fn cause(entry: &Entry) -> &str {
    entry.finding().and_then(|finding| finding.blind_spot.as_deref()).unwrap_or_default()
}

/// Groups the `not-observed` findings that share a cause, because one cause can hide hundreds of
/// files. A group takes the place of its first finding. Any other finding is a group of its own.
pub fn grouped<'s>(all: &'s [Shown<'s>]) -> Vec<Vec<&'s Shown<'s>>> {
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for shown in all {
        let (entry, mut position) = (shown.entry, groups.len());
        if is_unobserved(entry) {
            let key = (entry.level(), cause(entry), entry.help());
            position = *positions.entry(key).or_insert(position);
        }
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(shown);
    }
    groups
}

/// Whether some test may be rotten though the report has no finding for it.
pub fn has_any(report: &Report) -> bool {
    let Report { review, run, .. } = report;
    is_partial(report)
        || run.failure.is_some()
        || !review.unobserved.is_empty()
        || review.all().any(is_unobserved)
}

/// Whether tests or cases are missing from the run. With `--complete`, they never count as missing.
pub fn is_partial(report: &Report) -> bool {
    let trace = &report.run.trace;
    if let Some(mutation) = &trace.mutation {
        return !trace.complete && mutation.missing_shards() > 0;
    }
    if trace.scope.subset().is_some() {
        return !report.review.left_out.is_empty()
            || (trace.partial && report.run.failure.is_some());
    }
    let lacks_cases = || trace.tests.iter().any(|test| test.partly_left_out);
    !trace.complete && (trace.partial || !report.review.left_out.is_empty() || lacks_cases())
}

/// "3 tests did not run", if the run is partial.
pub fn partial(report: &Report) -> Option<String> {
    let shards = report.run.trace.mutation.as_ref().map(|it| it.missing_shards() as usize);
    is_partial(report).then(|| match report.review.left_out.len() {
        _ if let Some(missing) = shards => {
            format!("the functions of {} are not in it", count(missing, "other shard"))
        }
        0 => "the runner left out tests or cases, or stopped early".to_owned(),
        tests => format!("{} did not run", count(tests, "test")),
    })
}

/// Like `partial`, followed by the names of the first few missing tests.
pub fn partial_with_names(report: &Report) -> Option<String> {
    let (partial, left_out) = (partial(report)?, &report.review.left_out);
    let names = legible_line(&some_of(left_out, MOST_LEFT_OUT));
    Some(if left_out.is_empty() { partial } else { format!("{partial} ({names})") })
}
