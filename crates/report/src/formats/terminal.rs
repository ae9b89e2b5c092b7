//! The report for people.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Level as Severity, Origin, Renderer, Snippet};
use greenrot_core::model::Span;
use greenrot_core::verdict::{Blocker, Kind, Level};
use greenrot_harness::display::{count, legible, legible_line};

use super::report::{Report, Shown, is_whole_file};
use super::{gaps, summary};
use crate::review::Entry;

const MOST_SITES: usize = 6;
const MOST_TESTS: usize = 3;
const MOST_PLACES: usize = 5;
const MOST_MESSAGE_LINES: usize = 8;
/// Marks that are further apart get separate snippets, as the renderer scans every line of one.
const MOST_LINES_BETWEEN: u32 = 200;

/// A span of source, how it is underlined, and its label.
type Mark<'a> = (Span, AnnotationKind, Option<&'a str>);

/// A name, such as `help`, and its text.
type Footer = (&'static str, String);

/// Errors come last, so that they are still on screen when the output ends.
pub fn render(report: &Report) -> String {
    let mut all = report.shown();
    all.sort_by_key(|shown| (shown.entry.level(), !is_one_liner(shown.entry)));
    let mut out = String::new();
    let mut after_one_liner = false;
    for group in gaps::grouped(&all) {
        let one_liner = is_one_liner(group[0].entry);
        if !(one_liner && after_one_liner) {
            out.push('\n');
        }
        out += &if one_liner { brief(report, group[0]) } else { of_group(report, &group) };
        out.push('\n');
        after_one_liner = one_liner;
    }
    out + &summary::render(report, &all)
}

fn is_one_liner(entry: &Entry) -> bool {
    entry.finding().is_some_and(|finding| finding.kind() == Kind::MissedFail)
}

fn brief(report: &Report, shown: &Shown) -> String {
    let (level, kind) = (shown.entry.level(), shown.entry.kind());
    let (style, position) = (summary::style(level), report.start(shown.entry.at()));
    let help = legible_line(&shown.help().unwrap_or_default());
    format!("{style}{level}[{kind}]{style:#}: {position}: can only fail; {help}")
}

/// One block for a group of [`gaps::grouped`].
pub fn of_group(report: &Report, group: &[&Shown]) -> String {
    let first = match group {
        [only] => return with_source(report, only),
        _ => group[0].entry,
    };
    let files: BTreeSet<_> = group.iter().map(|it| it.entry.at().file).collect();
    let files = count(files.len(), "file");
    let title = match group.iter().map(|it| it.entry.tests().len()).sum() {
        0 => format!("greenrot could not watch the test code in {files}"),
        tests => format!("greenrot could not watch {} in {files}", count(tests, "passing test")),
    };
    let most = if report.notes { usize::MAX } else { MOST_PLACES };
    let places = group.iter().take(most).filter_map(|it| report.short_place(it.entry.at()));
    let mut footers: Vec<_> = places.map(|place| ("in", legible_line(&place))).collect();
    count_the_rest(&mut footers, group.len().saturating_sub(most));
    footers.push(("cause", gaps::cause(first).to_owned()));
    footers.extend(group[0].help().map(|help| ("help", help)));
    block(first, &title, Vec::new(), footers)
}

/// Renders one finding with its source. The Markdown and JUnit formats embed this text too.
pub fn with_source(report: &Report, shown: &Shown) -> String {
    let (entry, at) = (shown.entry, shown.entry.at());
    let sites = entry.sites().iter().map(|site| site.span).filter(|span| *span != at.span);
    let hidden_sites = sites.clone().count().saturating_sub(MOST_SITES);
    let mut marks = vec![(at.span, AnnotationKind::Primary, Some(entry.cause_label()))];
    let context = |span, label| (span, AnnotationKind::Context, Some(label));
    marks.extend(sites.take(MOST_SITES).map(|span| context(span, entry.site_label())));
    marks
        .extend(entry.finding().and_then(|it| it.replaced_by).map(|it| context(it, "by this one")));
    marks.extend(lead_in(report, entry).map(|span| (span, AnnotationKind::Visible, None)));

    let path = legible_line(report.start(at).path);
    let source = match is_whole_file(at) {
        true => report.short_place(at).map(|_| Origin::path(path).into()).into_iter().collect(),
        false => snippets(report, at.file, &path, marks),
    };
    block(entry, &entry.title(), source, footers(report, shown, hidden_sites))
}

fn block(entry: &Entry, title: &str, source: Vec<Element>, footers: Vec<Footer>) -> String {
    let severity = match entry.level() {
        Level::Error => Severity::ERROR,
        Level::Warning => Severity::WARNING,
        Level::Note => Severity::NOTE,
    };
    let title = severity.primary_title(legible(title).into_owned()).id(legible_line(entry.kind()));
    let footers = footers.into_iter().map(|(name, text)| {
        Severity::NOTE.with_name(Some(name)).message(legible(&text).into_owned())
    });
    Renderer::styled().render(&[title.elements(source).elements(footers)])
}

/// The snippet with the cause comes first.
fn snippets(report: &Report, file: u32, path: &str, mut marks: Vec<Mark>) -> Vec<Element<'static>> {
    let line = |(span, ..): &Mark| report.lines(file).line(span.start);
    marks.sort_by_key(line);
    let mut groups: Vec<_> =
        marks.chunk_by(|a, b| line(b) - line(a) <= MOST_LINES_BETWEEN).collect();
    groups.sort_by_key(|marks| marks.iter().all(|(_, kind, _)| *kind != AnnotationKind::Primary));
    let snippet = |marks: &[Mark]| {
        let excerpt = Excerpt::around(report, file, marks.iter().map(|(span, ..)| *span));
        let annotations = marks.iter().map(|(span, kind, label)| {
            let range = excerpt.range_of(report.first_line(file, *span));
            kind.span(range).label(label.map(|it| legible(it).into_owned()))
        });
        let source = Snippet::source(excerpt.text.clone()).path(path.to_owned());
        source.line_start(excerpt.first_line as usize).annotations(annotations).into()
    };
    groups.into_iter().map(snippet).collect()
}

/// A bare `return` says little, so the line before it is shown too.
fn lead_in(report: &Report, entry: &Entry) -> Option<Span> {
    let lines = report.lines(entry.at().file);
    let line = lines.line(entry.at().span.start);
    let start = lines.start_of(line - 1);
    (entry.finding()?.blocker == Some(Blocker::Jump) && line > 1)
        .then_some(Span { start, end: start })
}

fn footers(report: &Report, shown: &Shown, hidden_sites: usize) -> Vec<Footer> {
    let entry = shown.entry;
    let mut footers = Vec::new();
    if is_whole_file(entry.at()) && !entry.cause_label().is_empty() {
        footers.push(("cause", entry.cause_label().to_owned()));
    }
    if hidden_sites > 0 {
        footers.push(("note", format!("and {hidden_sites} more like these")));
    }
    if let Some(message) = entry.failure() {
        let mut lines: Vec<_> = message.lines().take(MOST_MESSAGE_LINES).collect();
        lines.extend(message.lines().nth(MOST_MESSAGE_LINES).map(|_| "..."));
        footers.push(("failure", lines.join("\n")));
    }
    footers.extend(report.test_ids(entry).take(MOST_TESTS).map(|id| ("test", legible_line(id))));
    count_the_rest(&mut footers, entry.tests_run().len().saturating_sub(MOST_TESTS));
    footers.extend(shown.help().map(|help| ("help", help)));
    footers
}

fn count_the_rest(footers: &mut [Footer], hidden: usize) {
    if let (Some((_, last)), 1..) = (footers.last_mut(), hidden) {
        write!(last, ", and {hidden} more").ok();
    }
}

/// The whole lines of a file that hold some spans.
struct Excerpt {
    text: String,
    first_line: u32,
    start: u32,
}

impl Excerpt {
    fn around(report: &Report, file: u32, spans: impl Iterator<Item = Span> + Clone) -> Self {
        let lines = report.lines(file);
        let numbers = spans.map(|span| lines.line(span.start));
        let (first_line, last_line) =
            (numbers.clone().min().unwrap_or(1), numbers.max().unwrap_or(1));
        let (start, end) = (lines.start_of(first_line), lines.start_of(last_line + 1));
        let text = &report.run.model.files[file as usize].text[start as usize..end as usize];
        // The renderer does not treat a lone CR as a line ending.
        let pieces: Vec<_> = text.split("\r\n").map(|piece| piece.replace('\r', "\n")).collect();
        Self { text: pieces.join("\r\n"), first_line, start }
    }

    fn range_of(&self, span: Span) -> Range<usize> {
        (span.start - self.start) as usize..(span.end - self.start) as usize
    }
}
