//! A file's steps and functions by their positions, so that no repair has to walk the whole file.

use std::cmp::Reverse;
use std::ops::Range;

use crate::model::{File, Function, Point, Span, Step};
use crate::run::Run;
use crate::verdict::Finding;

pub struct FileIndex<'a> {
    /// By their starts, each with the span of its function.
    steps: Vec<(&'a Step, Span)>,
    by_point: Vec<(Point, &'a Step)>,
    /// The functions that are written in no other, by their starts.
    outermost: Vec<&'a Function>,
}

impl<'a> FileIndex<'a> {
    pub fn of(file: &'a File) -> Self {
        let mut steps = Vec::new();
        for function in &file.functions {
            function.body.visit(&mut |step| steps.push((step, function.span)));
        }
        steps.sort_by_key(|(step, _)| step.span.start);
        let mut by_point: Vec<_> =
            steps.iter().filter_map(|(step, _)| Some((step.point?, *step))).collect();
        by_point.sort_by_key(|(point, _)| *point);
        let mut outermost: Vec<_> = file.functions.iter().collect();
        outermost.sort_by_key(|it| (it.span.start, Reverse(it.span.end)));
        outermost.dedup_by(|inner, outer| outer.span.contains(inner.span));
        Self { steps, by_point, outermost }
    }

    /// Whether this statement holds such a step, outside any function that is written in it.
    pub fn has_step(&self, statement: Span, test: impl Fn(&Step) -> bool) -> bool {
        self.starting_in(statement.range()).iter().any(|(step, function)| {
            statement.contains(step.span) && !statement.contains(*function) && test(step)
        })
    }

    pub fn steps_in(&self, range: Range<usize>) -> impl Iterator<Item = &'a Step> {
        self.starting_in(range).iter().map(|(step, _)| *step)
    }

    /// The steps of one statement may share a point.
    pub fn steps_at(&self, point: Point) -> impl Iterator<Item = &'a Step> {
        let rest = &self.by_point[self.by_point.partition_point(|it| it.0 < point)..];
        rest.iter().take_while(move |it| it.0 == point).map(|it| it.1)
    }

    pub fn outermost_function(&self, span: Span) -> Option<&'a Function> {
        let before = self.outermost.partition_point(|it| it.span.start <= span.start);
        self.outermost[..before].last().copied().filter(|it| it.span.contains(span))
    }

    fn starting_in(&self, range: Range<usize>) -> &[(&'a Step, Span)] {
        let from = |at: usize| self.steps.partition_point(|it| it.0.span.range().start < at);
        &self.steps[from(range.start)..from(range.end.max(range.start))]
    }
}

impl Run {
    /// Whether this definition, in the finding's file, is that of one of the finding's tests.
    pub fn is_test_of(&self, finding: &Finding, definition: Span) -> bool {
        let mut bodies = finding.tests.iter().flat_map(|it| &self.trace.tests[*it as usize].bodies);
        bodies.any(|id| id.file == finding.at.file && self.model.function(*id).span == definition)
    }
}
