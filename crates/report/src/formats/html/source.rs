//! The source that the page shows for a finding, and the marks on it.

use std::collections::{BTreeMap, BTreeSet};

use greenrot_core::model::{OutermostFunctions, Span};
use greenrot_harness::display::legible;
use serde::Serialize;

use super::sites::{CALLED, RAN, Sites};
use crate::formats::gaps;
use crate::formats::report::{Report, is_whole_file};
use crate::review::Entry;

/// How much of a long function is shown on either side of a cause or a site.
const CONTEXT_LINES: u32 = 15;
const MOST_SITES: usize = 200;

/// Collects the source lines that the findings show, and stores each line only once.
pub struct Sources<'r, 'a> {
    report: &'r Report<'a>,
    sites: Sites<'r, 'a>,
    /// The outermost functions of each file.
    functions: Vec<OutermostFunctions<'a>>,
    lines: BTreeMap<&'a str, BTreeMap<u32, &'a str>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    /// The first and the last line of the functions that the excerpt is cut from.
    extent: (u32, u32),
    /// The inclusive ranges of lines to show.
    ranges: Vec<(u32, u32)>,
    marks: Vec<Mark>,
    /// The lines of the finding's sites that are not shown.
    hidden_sites: Vec<u32>,
}

/// A line number, the start and end columns of the mark, its CSS class and its label.
#[derive(Serialize)]
struct Mark(u32, u32, u32, &'static str, String);

impl<'r, 'a> Sources<'r, 'a> {
    pub fn new(report: &'r Report<'a>) -> Self {
        let functions = report.run.model.files.iter().map(OutermostFunctions::of).collect();
        Self { report, sites: Sites::new(report), functions, lines: BTreeMap::new() }
    }

    pub fn into_lines(self) -> BTreeMap<&'a str, BTreeMap<u32, &'a str>> {
        self.lines
    }

    pub fn excerpt(&mut self, entry: &Entry) -> Excerpt {
        let at = entry.at();
        if is_whole_file(at) {
            return Excerpt::default();
        }
        let lines = self.report.lines(at.file);
        let mut marked = vec![(at.span, ("cause", entry.cause_label()))];
        let replacement = entry.finding().and_then(|it| it.replaced_by);
        marked.extend(replacement.map(|span| (span, ("other", "by this one"))));
        let sites = entry.sites().iter().filter(|site| site.span != at.span);
        marked.extend(sites.map(|site| (site.span, ("missed", entry.site_label()))));

        let spans = marked.iter().map(|(span, _)| *span);
        let ranges = self.ranges(at.file, spans.clone().take(MOST_SITES));
        let extents = spans.map(|span| self.lines_of_function(at.file, span));
        let extent = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let path = &self.report.run.model.files[at.file as usize].path;
        let kept = self.lines.entry(path).or_default();
        for line in ranges.iter().flat_map(|(first, last)| *first..=*last) {
            kept.insert(line, lines.text_of(line));
        }

        if !entry.tests().is_empty() && !gaps::is_unobserved(entry) {
            for (first, last) in &ranges {
                let view = Span { start: lines.start_of(*first), end: lines.start_of(last + 1) };
                marked.extend(self.sites.around(entry, view));
            }
        }
        // Drop the green "ran" mark from any line that also has a problem.
        let doubtful = marked.iter().filter(|(_, status)| ![RAN, CALLED].contains(status));
        let doubtful: BTreeSet<_> = doubtful.map(|(span, _)| lines.line(span.start)).collect();
        marked
            .retain(|(span, status)| *status != RAN || !doubtful.contains(&lines.line(span.start)));

        let marks = marked.into_iter().map(|(span, (class, label))| {
            let end = self.report.first_line(at.file, span).end;
            let (from, to) = (lines.column(span.start) - 1, lines.column(end) - 1);
            Mark(lines.line(span.start), from, to, class, legible(label).into_owned())
        });
        let is_shown =
            |mark: &Mark| ranges.iter().any(|(first, last)| (first..=last).contains(&&mark.0));
        let (marks, hidden): (Vec<_>, Vec<_>) = marks.partition(is_shown);
        Excerpt { extent, ranges, marks, hidden_sites: hidden.iter().map(|mark| mark.0).collect() }
    }

    fn ranges(&self, file: u32, spans: impl Iterator<Item = Span>) -> Vec<(u32, u32)> {
        let around = |span: Span| {
            let (first, last) = self.lines_of_function(file, span);
            let line = self.report.lines(file).line(span.start);
            (first.max(line.saturating_sub(CONTEXT_LINES)), last.clamp(line, line + CONTEXT_LINES))
        };
        let mut ranges: Vec<_> = spans.map(around).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1 + 1;
            if touches {
                earlier.1 = earlier.1.max(later.1);
            }
            touches
        });
        ranges
    }

    /// The first and last line of the outermost function around a span, or else of the span.
    fn lines_of_function(&self, file: u32, span: Span) -> (u32, u32) {
        let (functions, lines) = (&self.functions[file as usize], self.report.lines(file));
        let around = functions.around(span).map_or(span, |function| function.span);
        (lines.line(around.start), lines.line(around.end.saturating_sub(1).max(around.start)))
    }
}
