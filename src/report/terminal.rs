//! The report for people.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level as Severity, Renderer, Snippet};

use super::{Report, Shown, legible, legible_line, summary};
use crate::model::Span;
use crate::review::Entry;
use crate::verdict::{Blocker, Kind, Level};

const MOST_SITES: usize = 6;
const MOST_TESTS: usize = 3;
const MOST_MESSAGE_LINES: usize = 8;

/// Errors come last, where the eye lands.
pub fn render(report: &Report) -> String {
    let mut all = report.shown();
    all.sort_by_key(|shown| (shown.entry.level(), !is_one_liner(shown.entry)));
    let mut out = String::new();
    let mut after_one_liner = false;
    for shown in &all {
        let one_liner = is_one_liner(shown.entry);
        if !(one_liner && after_one_liner) {
            out.push('\n');
        }
        out += &if one_liner { brief(report, shown) } else { with_source(report, shown) };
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

/// Also the body of a finding in the formats that can hold a block of text.
pub fn with_source(report: &Report, shown: &Shown) -> String {
    let (entry, at) = (shown.entry, shown.entry.at());
    let file = &report.run.model.files[at.file as usize];
    let sites = entry.sites().iter().map(|site| site.span).filter(|span| *span != at.span);
    let mut context: Vec<_> = sites.map(|span| (span, entry.site_label())).collect();
    let hidden_sites = context.len().saturating_sub(MOST_SITES);
    context.truncate(MOST_SITES);
    context.extend(entry.finding().and_then(|it| it.replaced_by).map(|span| (span, "by this one")));

    let lead = lead_in(report, entry);
    let spans = || context.iter().map(|(span, _)| *span).chain([at.span]).chain(lead);
    let excerpt = Excerpt::around(report, at.file, spans());
    let range = |span| excerpt.range_of(report.first_line(at.file, span));
    let label = legible(entry.cause_label());
    let mut snippet = Snippet::source(&excerpt.text)
        .path(legible_line(&file.path))
        .line_start(excerpt.first_line as usize)
        .annotation(AnnotationKind::Primary.span(range(at.span)).label(label));
    for (span, label) in &context {
        snippet = snippet.annotation(AnnotationKind::Context.span(range(*span)).label(*label));
    }
    let snippet = snippet.annotations(lead.map(|span| AnnotationKind::Visible.span(range(span))));
    let severity = match entry.level() {
        Level::Error => Severity::ERROR,
        Level::Warning => Severity::WARNING,
        Level::Note => Severity::NOTE,
    };
    let title =
        severity.primary_title(legible(&entry.title()).into_owned()).id(legible_line(entry.kind()));
    let footers = footers(report, shown, hidden_sites).into_iter().map(|(name, text)| {
        Severity::NOTE.with_name(Some(name)).message(legible(&text).into_owned())
    });
    Renderer::styled().render(&[title.element(snippet).elements(footers)])
}

/// A bare `return` says little, so the line before it is shown too.
fn lead_in(report: &Report, entry: &Entry) -> Option<Span> {
    let lines = report.lines(entry.at().file);
    let line = lines.line(entry.at().span.start);
    let start = lines.start_of(line - 1);
    (entry.finding()?.blocker == Some(Blocker::Jump) && line > 1)
        .then_some(Span { start, end: start })
}

fn footers(report: &Report, shown: &Shown, hidden_sites: usize) -> Vec<(&'static str, String)> {
    let entry = shown.entry;
    let mut footers = Vec::new();
    if hidden_sites > 0 {
        footers.push(("note", format!("and {hidden_sites} more like these")));
    }
    if let Some(message) = entry.failure() {
        let mut lines: Vec<_> = message.lines().take(MOST_MESSAGE_LINES).collect();
        lines.extend(message.lines().nth(MOST_MESSAGE_LINES).map(|_| "..."));
        footers.push(("failure", lines.join("\n")));
    }
    footers.extend(report.test_ids(entry).take(MOST_TESTS).map(|id| ("test", legible_line(id))));
    if let (Some((_, last)), hidden @ 1..) =
        (footers.last_mut(), entry.tests().len().saturating_sub(MOST_TESTS))
    {
        write!(last, ", and {hidden} more").ok();
    }
    footers.extend(shown.help().map(|help| ("help", help)));
    footers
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
        // The renderer does not take a lone CR for a line end.
        let pieces: Vec<_> = text.split("\r\n").map(|piece| piece.replace('\r', "\n")).collect();
        Self { text: pieces.join("\r\n"), first_line, start }
    }

    fn range_of(&self, span: Span) -> Range<usize> {
        (span.start - self.start) as usize..(span.end - self.start) as usize
    }
}
