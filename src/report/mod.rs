//! A file for each format. They only present findings: no rule lives here.

mod gaps;
mod github;
mod gitlab;
mod html;
mod json;
mod junit;
mod markdown;
mod recognition;
mod sarif;
mod summary;
mod terminal;

use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;

pub use crate::display::{count, printable};
use crate::display::{
    legible, legible_line, log_safe, log_safe_json, log_safe_xml, without_colour,
};
use crate::fix::{Mode, Offer, offers};
use crate::model::{LineIndex, Span};
use crate::review::wording;
use crate::review::{Entry, Notice, Review};
use crate::run::{Origin, Part, Run};
use crate::trace::WHOLE_PROJECT;
use crate::verdict::{Level, Location};
pub use markdown::escape as escape_markdown;
pub use recognition::is_a_report;

const MOST_NAMED: usize = 3;

/// The form of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// For people: each finding with its source, then a summary
    #[value(alias = "text")]
    Terminal,
    /// For programs: every finding and every test
    Json,
    /// One page to browse, with the source of each finding
    Html,
    /// For a pull request's comment or a job's summary
    #[value(alias = "md")]
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's code quality report
    Gitlab,
    /// JUnit XML, with a test case for each finding
    Junit,
}

pub struct Report<'a> {
    run: &'a Run,
    origin: &'a Origin,
    review: &'a Review,
    /// Show what is otherwise only counted.
    notes: bool,
    /// The lowest level that fails the check.
    fail_on: Option<Level>,
    lines: Vec<OnceLock<LineIndex<'a>>>,
}

/// An entry on its way into a report.
struct Shown<'a> {
    entry: &'a Entry,
    offer: Option<Offer>,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Serialize)]
struct Position<'a> {
    path: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, origin: &'a Origin, review: &'a Review) -> Self {
        let lines = run.model.files.iter().map(|_| OnceLock::new()).collect();
        Self { run, origin, review, notes: false, fail_on: Some(Level::Error), lines }
    }

    /// Whatever fails the check is shown, be it a note.
    pub fn showing(self, notes: bool, fail_on: Option<Level>) -> Self {
        Self { notes: notes || fail_on == Some(Level::Note), fail_on, ..self }
    }

    /// The terminal format holds colour codes, for the writer to keep or strip.
    pub fn render(&self, format: Format) -> Result<String> {
        Ok(match format {
            Format::Terminal => log_safe(&terminal::render(self)).into_owned(),
            Format::Json => log_safe_json(&json::render(self)?),
            Format::Html => html::render(self)?,
            Format::Markdown => log_safe(&markdown::render(self)).into_owned(),
            Format::Sarif => log_safe_json(&sarif::render(self)?),
            Format::Github => github::render(self),
            Format::Gitlab => log_safe_json(&gitlab::render(self)?),
            Format::Junit => log_safe_xml(&junit::render(self)?),
        })
    }

    /// For a file, which takes no colour codes.
    pub fn render_plain(&self, format: Format) -> Result<String> {
        let text = self.render(format)?;
        Ok(if format == Format::Terminal { without_colour(&text) } else { text })
    }

    pub fn summary(&self) -> String {
        log_safe(&summary::render(self, &[])).into_owned()
    }

    /// The entries that a person is to see, in source order.
    fn shown(&self) -> Vec<Shown<'a>> {
        self.shown_from(if self.notes { Level::Note } else { Level::Warning })
    }

    fn shown_from(&self, level: Level) -> Vec<Shown<'a>> {
        let entries = || self.review.entries.iter().filter(|entry| entry.level() >= level);
        let findings: Vec<_> = entries().filter_map(Entry::finding).cloned().collect();
        let mut offers = offers(self.run, &findings).into_iter();
        let mut offer = |entry: &Entry| entry.finding().and_then(|_| offers.next()?);
        entries().map(|entry| Shown { entry, offer: offer(entry) }).collect()
    }

    fn lines(&self, file: u32) -> &LineIndex<'a> {
        let text = &self.run.model.files[file as usize].text;
        self.lines[file as usize].get_or_init(|| LineIndex::new(text))
    }

    fn position(&self, file: u32, offset: u32) -> Position<'a> {
        let (lines, path) = (self.lines(file), &self.run.model.files[file as usize].path);
        Position { path, line: lines.line(offset), column: lines.column(offset) }
    }

    fn start(&self, at: Location) -> Position<'a> {
        self.position(at.file, at.span.start)
    }

    /// `path:line`, the bare path of a whole file, or nothing for a finding about no file.
    fn short_place(&self, at: Location) -> Option<String> {
        let Position { path, line, .. } = self.start(at);
        let place = if is_whole_file(at) { path.to_owned() } else { format!("{path}:{line}") };
        (path != WHOLE_PROJECT).then_some(place)
    }

    /// A statement of many lines is marked on its first.
    fn first_line(&self, file: u32, span: Span) -> Span {
        let text = &self.run.model.files[file as usize].text[span.range()];
        let line = text.split(['\r', '\n']).next().unwrap_or_default().trim_end();
        Span { end: span.start + line.len() as u32, ..span }
    }

    /// Code hosts count paths from the root of the repository.
    fn repository_path(&self, path: &str) -> String {
        match path {
            WHOLE_PROJECT => self.folder().unwrap_or(path).to_owned(),
            _ => format!("{}{path}", self.origin.prefix),
        }
    }

    /// The project's folder in its repository, unless that is the root.
    fn folder(&self) -> Option<&'a str> {
        self.origin.prefix.strip_suffix('/')
    }

    /// GitLab shows one finding for each fingerprint, and a repository can hold many projects.
    fn repository_fingerprint(&self, entry: &Entry) -> String {
        let mut identity = entry.identity.clone();
        identity.key.path.insert_str(0, &self.origin.prefix);
        identity.fingerprint()
    }

    /// Each execution of a test command. Of an older run, only one command is known.
    fn parts(&self) -> Vec<Part> {
        match &self.origin.parts[..] {
            [] => vec![Part { command: self.run.command.clone(), ..Part::default() }],
            parts => parts.to_vec(),
        }
    }

    fn test_ids(&self, entry: &Entry) -> impl Iterator<Item = &'a str> {
        let tests = &self.run.trace.tests;
        entry.tests().iter().map(|test| tests[*test as usize].id.as_str())
    }

    /// `path:line:column` of a comment, or the bare path.
    fn place_of(&self, notice: &Notice) -> String {
        notice.at.map_or_else(|| legible_line(&notice.path), |at| self.start(at).to_string())
    }

    /// All that a finding says, title first, for formats that show no source.
    fn sentences(&self, shown: &Shown) -> Vec<String> {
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

impl Shown<'_> {
    fn help(&self) -> Option<String> {
        match &self.offer {
            Some(Offer { mode: Mode::Fix, summary }) => {
                Some(format!("{summary}; `greenrot fix` does that"))
            }
            Some(Offer { mode: Mode::Wake, summary }) => {
                Some(format!("{summary}; `greenrot fix --wake` does that and reruns the test"))
            }
            None => Some(self.entry.help().to_owned()).filter(|help| !help.is_empty()),
        }
    }
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:{}", legible_line(self.path), self.line, self.column)
    }
}

/// Such a finding has no line to show, and its file may have no text.
fn is_whole_file(at: Location) -> bool {
    at.span.end == 0
}

/// "a, b, and 3 more"
fn some_of<S: AsRef<str>>(names: &[S], most: usize) -> String {
    let mut named: Vec<_> = names.iter().take(most).map(|it| it.as_ref().to_owned()).collect();
    named.extend((names.len() > most).then(|| format!("and {} more", names.len() - most)));
    named.join(", ")
}
