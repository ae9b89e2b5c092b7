//! A reviewed run, with the helpers that all formats use to describe it.

use std::sync::OnceLock;

use greenrot_core::model::{LineIndex, Span};
use greenrot_core::trace::{Test, WHOLE_PROJECT};
use greenrot_core::verdict::{Applicability, Finding, Kind, Level, Location, Offer};
use greenrot_harness::display::{legible, legible_line, some_of};
use greenrot_harness::run::{Origin, Part, Run};
use serde::Serialize;

use crate::review::{Entry, Notice, Review};

const MOST_NAMED: usize = 3;

/// Callbacks for the manual and for repairs, which live in crates that this one does not depend on.
#[derive(Clone, Copy)]
pub struct Guidance {
    /// A kind's page in the manual.
    pub page: fn(Kind) -> &'static str,
    /// For each finding, the repair that `fix` has for it.
    pub offers: fn(&Run, &[Finding]) -> Vec<Option<Offer>>,
}

impl Guidance {
    /// The second paragraph of each page defines its kind in one line.
    pub fn gist(self, kind: Kind) -> &'static str {
        (self.page)(kind).lines().nth(2).unwrap_or_default()
    }
}

pub struct Report<'a> {
    pub(super) guidance: Guidance,
    pub(super) run: &'a Run,
    pub(super) origin: &'a Origin,
    pub(super) review: &'a Review,
    /// Whether to show notes and full lists, which are otherwise only counted.
    pub(super) notes: bool,
    /// The lowest level that fails the check.
    pub(super) fail_on: Option<Level>,
    lines: Vec<OnceLock<LineIndex<'a>>>,
}

/// An entry that the report shows, with the repair that `fix` offers for it.
pub struct Shown<'a> {
    pub(super) entry: &'a Entry,
    pub(super) offer: Option<Offer>,
}

impl Shown<'_> {
    pub(super) fn help(&self) -> Option<String> {
        match &self.offer {
            Some(Offer { summary, .. }) if self.entry.is_from_source() => Some(summary.clone()),
            Some(Offer { applicability: Applicability::Fix, summary }) => {
                Some(format!("{summary}; `greenrot fix` does that"))
            }
            Some(Offer { applicability: Applicability::Wake, summary }) => {
                Some(format!("{summary}; `greenrot fix --wake` does that and reruns the test"))
            }
            None => Some(self.entry.help().to_owned()).filter(|help| !help.is_empty()),
        }
    }
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Serialize)]
pub struct Position<'a> {
    pub(super) path: &'a str,
    pub(super) line: u32,
    pub(super) column: u32,
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:{}", legible_line(self.path), self.line, self.column)
    }
}

/// A finding about a whole file has no line to show, and the file may have no text.
pub fn is_whole_file(at: Location) -> bool {
    at.span.end == 0
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, origin: &'a Origin, review: &'a Review, guidance: Guidance) -> Self {
        let lines = run.model.files.iter().map(|_| OnceLock::new()).collect();
        Self { guidance, run, origin, review, notes: false, fail_on: Some(Level::Error), lines }
    }

    /// Notes are also shown if they fail the check.
    pub fn showing(self, notes: bool, fail_on: Option<Level>) -> Self {
        Self { notes: notes || fail_on == Some(Level::Note), fail_on, ..self }
    }

    /// The entries that a person is to see, in source order.
    pub(super) fn shown(&self) -> Vec<Shown<'a>> {
        self.shown_from(if self.notes { Level::Note } else { Level::Warning })
    }

    pub(super) fn shown_from(&self, level: Level) -> Vec<Shown<'a>> {
        let entries = || self.review.entries.iter().filter(|entry| entry.level() >= level);
        let findings: Vec<_> = entries().filter_map(Entry::finding).cloned().collect();
        let mut offers = (self.guidance.offers)(self.run, &findings).into_iter();
        let mut offer = |entry: &Entry| entry.finding().and_then(|_| offers.next()?);
        entries().map(|entry| Shown { entry, offer: offer(entry) }).collect()
    }

    pub(super) fn lines(&self, file: u32) -> &LineIndex<'a> {
        let text = &self.run.model.files[file as usize].text;
        self.lines[file as usize].get_or_init(|| LineIndex::new(text))
    }

    pub(super) fn position(&self, file: u32, offset: u32) -> Position<'a> {
        let (lines, path) = (self.lines(file), &self.run.model.files[file as usize].path);
        Position { path, line: lines.line(offset), column: lines.column(offset) }
    }

    pub(super) fn start(&self, at: Location) -> Position<'a> {
        self.position(at.file, at.span.start)
    }

    /// `path:line`, the bare path of a whole file, or nothing for a finding about no file.
    pub(super) fn short_place(&self, at: Location) -> Option<String> {
        let Position { path, line, .. } = self.start(at);
        let place = if is_whole_file(at) { path.to_owned() } else { format!("{path}:{line}") };
        (path != WHOLE_PROJECT).then_some(place)
    }

    /// The first line of a span. Only that line of a multi-line statement is marked.
    pub(super) fn first_line(&self, file: u32, span: Span) -> Span {
        let text = &self.run.model.files[file as usize].text[span.range()];
        let line = text.split(['\r', '\n']).next().unwrap_or_default().trim_end();
        Span { end: span.start + line.len() as u32, ..span }
    }

    /// Makes a path relative to the repository's root, as GitHub and GitLab expect.
    pub(super) fn repository_path(&self, path: &str) -> String {
        match path {
            WHOLE_PROJECT => self.folder().unwrap_or(path).to_owned(),
            _ => format!("{}{path}", self.origin.prefix),
        }
    }

    /// The project's folder in its repository, unless that is the root.
    pub(super) fn folder(&self) -> Option<&'a str> {
        self.origin.prefix.strip_suffix('/')
    }

    /// A fingerprint that is unique across a repository's projects, as GitLab hides duplicates.
    pub(super) fn repository_fingerprint(&self, entry: &Entry) -> String {
        let mut identity = entry.identity.clone();
        identity.key.path.insert_str(0, &self.origin.prefix);
        identity.fingerprint()
    }

    /// Lists each execution of a test command. A run from greenrot 0.1.0 records only one command.
    pub(super) fn parts(&self) -> Vec<Part> {
        match &self.origin.parts[..] {
            _ if self.run.trace.scope.is_source() => Vec::new(),
            [] => vec![Part { command: self.run.command.clone(), ..Part::default() }],
            parts => parts.to_vec(),
        }
    }

    /// The tests that the runner reported.
    pub(super) fn tests_run(&self) -> &'a [Test] {
        if self.run.trace.scope.is_source() { &[] } else { &self.run.trace.tests }
    }

    pub(super) fn test_ids(&self, entry: &Entry) -> impl Iterator<Item = &'a str> {
        let tests = &self.run.trace.tests;
        entry.tests_run().iter().map(|test| tests[*test as usize].id.as_str())
    }

    /// `path:line:column` of a comment, or the bare path.
    pub(super) fn place_of(&self, notice: &Notice) -> String {
        notice.at.map_or_else(|| legible_line(&notice.path), |at| self.start(at).to_string())
    }

    /// All that a finding says, title first, for formats that show no source.
    pub(super) fn sentences(&self, shown: &Shown) -> Vec<String> {
        let (entry, file) = (shown.entry, shown.entry.at().file);
        let line = |span: Span| self.lines(file).line(span.start);
        let mut said = vec![entry.title()];
        if is_whole_file(entry.at()) && !entry.cause_label().is_empty() {
            said.push(format!("cause: {}", entry.cause_label()));
        } else if !entry.cause_label().is_empty() {
            said.push(format!("line {}: {}", line(entry.at().span), entry.cause_label()));
        }
        let sites = entry.sites().iter().filter(|site| site.span != entry.at().span);
        let mut sites: Vec<_> = sites.map(|site| line(site.span).to_string()).collect();
        sites.dedup();
        if !sites.is_empty() {
            let noun = if sites.len() == 1 { "line" } else { "lines" };
            said.push(format!("{noun} {}: {}", some_of(&sites, 10), entry.site_label()));
        }
        said.extend(entry.failure().map(|message| format!("failure: {message}")));
        let tests: Vec<_> = self.test_ids(entry).collect();
        if !tests.is_empty() {
            said.push(format!("test: {}", some_of(&tests, MOST_NAMED)));
        }
        said.extend(shown.help().map(|help| format!("help: {help}")));
        said.iter().map(|it| legible(it).into_owned()).collect()
    }
}
