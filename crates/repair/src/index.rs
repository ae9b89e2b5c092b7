//! Indexes a file's steps and functions by position, so that no repair walks the whole file.

use std::ops::Range;

use greenrot_core::model::{File, OutermostFunctions, Point, Span, Step};

pub struct FileIndex<'a> {
    /// The steps, sorted by start, each with the span of its function.
    steps: Vec<(&'a Step, Span)>,
    by_point: Vec<(Point, &'a Step)>,
    pub outermost: OutermostFunctions<'a>,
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
        Self { steps, by_point, outermost: OutermostFunctions::of(file) }
    }

    /// Whether the statement holds a step that passes `test`, not counting nested functions.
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

    fn starting_in(&self, range: Range<usize>) -> &[(&'a Step, Span)] {
        let from = |at: usize| self.steps.partition_point(|it| it.0.span.range().start < at);
        &self.steps[from(range.start)..from(range.end.max(range.start))]
    }
}
