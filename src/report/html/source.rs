//! The source that the page shows for a finding, and the marks on it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Function, Helpers, Span, Step};
use crate::report::Report;
use crate::review::{Entry, outermost_function};

/// How much of a long function is shown on either side of a cause or a site.
const CONTEXT_LINES: u32 = 15;
const MOST_SITES: usize = 200;

/// Each line that some finding shows, once.
pub struct Sources<'r, 'a> {
    report: &'r Report<'a>,
    helpers: Helpers,
    lines: BTreeMap<&'a str, BTreeMap<u32, &'a str>>,
}

/// A line, the characters of it that are marked, the mark's class and its label.
#[derive(Serialize)]
pub struct Mark(u32, u32, u32, &'static str, String);

impl<'r, 'a> Sources<'r, 'a> {
    pub fn new(report: &'r Report<'a>) -> Self {
        Self { report, helpers: Helpers::of(&report.run.model), lines: BTreeMap::new() }
    }

    pub fn into_lines(self) -> BTreeMap<&'a str, BTreeMap<u32, &'a str>> {
        self.lines
    }

    /// The ranges of lines to show, each with both its ends, and their marks.
    pub fn excerpt(&mut self, entry: &Entry) -> (Vec<(u32, u32)>, Vec<Mark>) {
        let at = entry.at();
        let (file, lines) =
            (&self.report.run.model.files[at.file as usize], self.report.lines(at.file));
        let mut marked = vec![(at.span, "cause", entry.cause_label())];
        let sites = entry.sites().iter().filter(|site| site.span != at.span).take(MOST_SITES);
        marked.extend(sites.map(|site| (site.span, "missed", entry.site_label())));
        marked.extend(
            entry.finding().and_then(|it| it.replaced_by).map(|it| (it, "other", "by this one")),
        );

        let mut ranges: Vec<_> = marked
            .iter()
            .map(|(span, ..)| {
                let around =
                    outermost_function(file, *span).map_or(*span, |function| function.span);
                let (line, last) =
                    (lines.line(span.start), lines.line(around.end.saturating_sub(1)));
                let first = lines.line(around.start).max(line.saturating_sub(CONTEXT_LINES));
                (first, last.clamp(line, line + CONTEXT_LINES))
            })
            .collect();
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1 + 1;
            if touches {
                earlier.1 = earlier.1.max(later.1);
            }
            touches
        });
        let kept = self.lines.entry(&file.path).or_default();
        for line in ranges.iter().flat_map(|(first, last)| *first..=*last) {
            kept.insert(line, lines.text_of(line));
        }

        let shown: Vec<_> = (ranges.iter())
            .map(|(first, last)| Span {
                start: lines.start_of(*first),
                end: lines.start_of(last + 1),
            })
            .collect();
        let others = self.other_sites(entry, &shown);
        marked.extend(others.into_iter().filter(|(span, ..)| *span != at.span));
        let marks = marked.into_iter().map(|(span, class, label)| {
            let end = self.report.first_line(at.file, span).end;
            let (from, to) = (lines.column(span.start) - 1, lines.column(end) - 1);
            Mark(lines.line(span.start), from, to, class, label.to_owned())
        });
        (ranges, marks.collect())
    }

    /// The sites in view that are not the finding's own, by whether they ran for its tests.
    fn other_sites(
        &self,
        entry: &Entry,
        shown: &[Span],
    ) -> Vec<(Span, &'static str, &'static str)> {
        let (run, file) = (self.report.run, entry.at().file);
        let in_view =
            |span: Span| shown.iter().any(|it| it.start < span.end && span.start < it.end);
        let mut sites = Vec::new();
        let mut look_at = |step: &Step| {
            let is_other = self.helpers.is_site(step)
                && in_view(step.span)
                && entry.sites().binary_search_by_key(&step.span, |site| site.span).is_err();
            let Some(place) = step.point.filter(|_| is_other).map(|point| (file, point)) else {
                return;
            };
            if entry.tests().iter().any(|test| run.trace.tests[*test as usize].hit(place)) {
                sites.push((step.span, "ran", "ran"));
            } else if run.trace.is_watched(place) && !run.trace.unowned.contains(&place) {
                sites.push((step.span, "other", "did not run, for another cause"));
            }
        };
        let functions = run.model.files[file as usize].functions.iter();
        let is_judged = |function: &&Function| in_view(function.span) && !entry.tests().is_empty();
        functions.filter(is_judged).for_each(|function| function.body.visit(&mut look_at));
        sites
    }
}
