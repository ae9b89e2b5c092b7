//! The report for people.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level as Severity, Renderer, Snippet};

use super::summary::style;
use super::{Report, printable, wording};
use crate::model::Span;
use crate::verdict::{Blocker, Finding, Kind, Level};

const MOST_SITES: usize = 6;
const MOST_TESTS: usize = 3;
const MOST_MESSAGE_LINES: usize = 8;

/// Errors come last, where the eye lands.
pub fn render(report: &Report) -> String {
    let shown = |finding: &&Finding| report.notes || finding.level > Level::Note;
    let mut findings: Vec<_> = report.verdict.findings.iter().filter(shown).collect();
    findings.sort_by_key(|finding| (finding.level, finding.kind() != Kind::MissedFail));
    let mut out = String::new();
    let mut after_one_liner = false;
    for finding in findings {
        let one_liner = finding.kind() == Kind::MissedFail;
        if !(one_liner && after_one_liner) {
            out.push('\n');
        }
        out += &if one_liner { one_line(report, finding) } else { with_source(report, finding) };
        out.push('\n');
        after_one_liner = one_liner;
    }
    out + &report.summary()
}

fn one_line(report: &Report, finding: &Finding) -> String {
    let (level, kind, style) = (finding.level, finding.kind(), style(finding.level));
    let position = report.position(finding.at.file, finding.at.span.start);
    format!(
        "{style}{level}[{kind}]{style:#}: {position}: can only fail; {}",
        wording::help(finding)
    )
}

fn with_source(report: &Report, finding: &Finding) -> String {
    let file = &report.run.model.files[finding.at.file as usize];
    let sites = finding.sites.iter().map(|site| site.span).filter(|span| *span != finding.at.span);
    let mut context: Vec<_> = sites.map(|span| (span, wording::site_label(finding))).collect();
    let hidden_sites = context.len().saturating_sub(MOST_SITES);
    context.truncate(MOST_SITES);
    context.extend(finding.replaced_by.map(|span| (span, "by this one")));

    let lead = lead_in(report, finding);
    let spans = || context.iter().map(|(span, _)| *span).chain([finding.at.span]).chain(lead);
    let excerpt = Excerpt::around(report, finding.at.file, spans());
    let label = printable(wording::cause_label(finding));
    let mut snippet = Snippet::source(&excerpt.text)
        .path(printable(&file.path))
        .line_start(excerpt.first_line as usize)
        .annotation(
            AnnotationKind::Primary.span(excerpt.first_line_of(finding.at.span)).label(label),
        );
    for (span, label) in &context {
        let span = excerpt.first_line_of(*span);
        snippet = snippet.annotation(AnnotationKind::Context.span(span).label(*label));
    }
    let lead = lead.map(|span| AnnotationKind::Visible.span(excerpt.first_line_of(span)));
    let snippet = snippet.annotations(lead);
    let severity = match finding.level {
        Level::Error => Severity::ERROR,
        Level::Warning => Severity::WARNING,
        Level::Note => Severity::NOTE,
    };
    let title = severity.primary_title(wording::title(finding)).id(finding.kind().to_string());
    let footers = footers(report, finding, hidden_sites).into_iter().map(|(name, text)| {
        Severity::NOTE.with_name(Some(name)).message(printable(&text).into_owned())
    });
    Renderer::styled().render(&[title.element(snippet).elements(footers)])
}

/// A bare `return` says little, so the line before it is shown too.
fn lead_in(report: &Report, finding: &Finding) -> Option<Span> {
    let lines = report.lines(finding.at.file);
    let line = lines.line(finding.at.span.start);
    let start = lines.start_of(line - 1);
    (finding.blocker == Some(Blocker::Jump) && line > 1).then_some(Span { start, end: start })
}

fn footers(report: &Report, finding: &Finding, hidden_sites: usize) -> Vec<(&'static str, String)> {
    let mut footers = Vec::new();
    if hidden_sites > 0 {
        footers.push(("note", format!("and {hidden_sites} more like these")));
    }
    if let (Kind::SwallowedFailure, Some(message)) = (finding.kind(), &finding.detail) {
        let mut lines: Vec<_> = message.lines().take(MOST_MESSAGE_LINES).collect();
        lines.extend(message.lines().nth(MOST_MESSAGE_LINES).map(|_| "..."));
        footers.push(("failure", lines.join("\n")));
    }
    footers.extend(report.test_ids(finding).take(MOST_TESTS).map(|id| ("test", id.to_owned())));
    if let (Some((_, last)), hidden @ 1..) =
        (footers.last_mut(), finding.tests.len().saturating_sub(MOST_TESTS))
    {
        write!(last, ", and {hidden} more").ok();
    }
    footers.push(("help", wording::help(finding).to_owned()));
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

    /// A statement of many lines is marked on its first.
    fn first_line_of(&self, span: Span) -> Range<usize> {
        let start = (span.start - self.start) as usize;
        let line = self.text[start..].lines().next().unwrap_or_default().trim_end();
        start..start + line.len().min(span.range().len())
    }
}
