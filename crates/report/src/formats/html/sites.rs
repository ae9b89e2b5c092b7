//! Labels the other assertions that the page shows near a finding.

use greenrot_core::model::{Flaw, FunctionId, Helpers, Model, Point, Span, Step, StepKind};
use greenrot_core::trace::{Place, Test};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::report::Report;
use crate::review::Entry;

/// A mark's CSS class and its label.
pub type Status<'a> = (&'static str, &'a str);
pub const RAN: Status = ("ran", "ran");
/// A helper call is not shown in green, because its assertions may still not have counted.
pub const CALLED: Status = ("other", "called");

pub struct Sites<'r, 'a> {
    report: &'r Report<'a>,
    /// For each file, its assertions and helper calls in source order.
    steps: Vec<Vec<&'a Step>>,
    /// The label of some finding's cause, by file and line.
    causes: FxHashMap<(u32, u32), &'a str>,
    /// The assertions that failed in a test that passed.
    failed: FxHashSet<Place>,
    /// For each assertion, the `try` steps whose body holds it.
    tries: FxHashMap<Place, Vec<&'a Step>>,
}

impl<'r, 'a> Sites<'r, 'a> {
    pub fn new(report: &'r Report<'a>) -> Self {
        let helpers = Helpers::of(&report.run.model);
        let steps = report.run.model.files.iter().map(|file| {
            let mut steps = Vec::new();
            for function in &file.functions {
                function
                    .body
                    .visit(&mut |step| steps.extend(helpers.is_site(step).then_some(step)));
            }
            steps.sort_by_key(|step| step.span);
            steps
        });
        let causes = report.review.all().filter(|it| !it.sites().is_empty()).map(|entry| {
            let at = entry.at();
            ((at.file, report.lines(at.file).line(at.span.start)), entry.cause_label())
        });
        let failures = report.run.trace.tests.iter().flat_map(|test| &test.failures);
        let failed = failures.map(|failure| failure.at).collect();
        let tries = tries_around_assertions(&report.run.model);
        Self { report, steps: steps.collect(), causes: causes.collect(), failed, tries }
    }

    /// The other sites that start in `view`, each with its status in the finding's tests.
    pub fn around(&self, entry: &Entry, view: Span) -> Vec<(Span, Status<'a>)> {
        let steps = &self.steps[entry.at().file as usize];
        let steps = &steps[steps.partition_point(|step| step.span.start < view.start)..];
        let is_own = |span: Span| {
            span == entry.at().span
                || entry.sites().binary_search_by_key(&span, |it| it.span).is_ok()
        };
        let steps = steps.iter().take_while(|step| step.span.start < view.end);
        let others = steps.filter(|step| !is_own(step.span));
        others.filter_map(|step| Some((step.span, self.status(entry, step)?))).collect()
    }

    /// Reads the model and the trace, because a kind that is switched off leaves no finding.
    fn status(&self, entry: &Entry, step: &Step) -> Option<Status<'a>> {
        let (trace, file) = (&self.report.run.trace, entry.at().file);
        let place = (file, step.point.filter(|_| !entry.is_from_source())?);
        let all = entry.tests().iter().map(|test| &trace.tests[*test as usize]);
        let mut tests = all.filter(|test| test.hit(place)).peekable();
        if tests.peek().is_none() {
            let is_known = trace.is_watched(place) && !trace.unowned.contains(&place);
            return is_known.then_some(("other", "did not run, for another cause"));
        }
        let line = self.report.lines(file).line(step.span.start);
        if let Some(label) = self.causes.get(&(file, line)) {
            return Some(("other", label));
        }
        let label = match &step.kind {
            StepKind::Assertion(assertion) => match assertion.flaw {
                Some(Flaw::AlwaysTrue | Flaw::ConstantTrue) => "always true",
                Some(Flaw::Unfinished) => "nothing completes this",
                _ if self.failed.contains(&place) => "failed in a test that passed",
                _ if tests.clone().any(|test| self.may_have_raised(test, place)) => {
                    "may have raised, into a handler"
                }
                _ if assertion.keyword && tests.any(|it| it.asserts_disabled.contains(&file)) => {
                    "compiled out"
                }
                Some(Flaw::ConstantFalse) => "can only fail",
                None => return Some(RAN),
            },
            StepKind::Call { targets }
                if !tests.any(|test| self.may_have_started(test, targets)) =>
            {
                "called, and never awaited or iterated"
            }
            _ => return Some(CALLED),
        };
        Some(("other", label))
    }

    /// A point is hit before its operands are evaluated, so a hit does not show that it finished.
    fn may_have_raised(&self, test: &Test, place @ (file, _): Place) -> bool {
        let hit = |point: Option<Point>| point.is_some_and(|point| test.hit((file, point)));
        self.tries.get(&place).into_iter().flatten().any(|step| {
            let StepKind::Try { body, handlers, .. } = &step.kind else { return false };
            let mut last: Option<&Step> = None;
            body.visit(&mut |step| {
                let is_an_operand = last.is_some_and(|it| it.span.contains(step.span));
                last = if hit(step.point) && !is_an_operand { Some(step) } else { last };
            });
            last.and_then(|step| step.point) == Some(place.1)
                && handlers.iter().any(|handler| hit(handler.block.entry))
        })
    }

    fn may_have_started(&self, test: &Test, targets: &[FunctionId]) -> bool {
        let (model, trace) = (&self.report.run.model, &self.report.run.trace);
        targets.iter().any(|id| {
            let function = model.function(*id);
            let entry = function.body.entry.map(|point| (id.file, point));
            let may_be_hit =
                |at| test.hit(at) || trace.unowned.contains(&at) || !trace.is_watched(at);
            !function.lazy || entry.is_none_or(may_be_hit)
        })
    }
}

fn tries_around_assertions(model: &Model) -> FxHashMap<Place, Vec<&Step>> {
    let mut tries: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (position, file) in (0..).zip(&model.files) {
        for function in &file.functions {
            function.body.visit(&mut |outer| {
                let StepKind::Try { body, .. } = &outer.kind else { return };
                body.visit(&mut |step| {
                    if let (StepKind::Assertion(_), Some(point)) = (&step.kind, step.point) {
                        tries.entry((position, point)).or_default().push(outer);
                    }
                });
            });
        }
    }
    tries
}
