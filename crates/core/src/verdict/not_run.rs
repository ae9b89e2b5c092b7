//! Sites that did not run: `fully-rotten`, `context-dependent`, `missed-skip` and `missed-fail`.

use rustc_hash::FxHashSet;

use super::cause::{Cause, Miss};
use super::evidence::{Evidence, Progress};
use super::excuses::Excuses;
use super::finding::{Blocker, Level, Location, Reason};
use super::grouping::Violation;
use super::swallowed::failed_as_meant;
use crate::model::{Block, Callback, Exit, FunctionId, Handler, Helpers, Role, Step, StepKind};

const UNWATCHED_CHILD: &str =
    "the test ran a process that no probe watched, where its code may have run";
const UNCLEAR_OWNER: &str = "an assertion ran, but it is not clear for which test";
const LATE: &str = "this had not run when the test ended";
const UNWATCHED_SITE: &str = "an assertion of the test could not be watched";

/// The violations against a test, and the reasons why some of its sites could not be judged.
pub fn violations(evidence: &Evidence) -> (Vec<Violation>, Vec<&'static str>) {
    let mut search = Search { evidence, misses: Vec::new(), doubts: Vec::new() };
    for &id in &evidence.entered {
        search.walk(evidence.within(id), &evidence.function(id).body, Around::default());
    }
    for &id in evidence.test.bodies.iter().filter(|id| !evidence.has_entered(**id)) {
        search.not_entered(id, None, Around::default());
    }
    let Search { misses, mut doubts, .. } = search;
    if misses.is_empty() {
        return (Vec::new(), doubts);
    }
    let excused_level = if evidence.asserted() { Level::Note } else { Level::Warning };
    let mut violations = Vec::new();
    let (excuses, uncalled) = (Excuses::of(evidence), behind_missed_calls(evidence, &misses));
    // If a call to a helper did not run, report the call and not the assertions in the helper.
    let is_behind_a_missed_call = |miss: &Miss| {
        let around = evidence.run.model.enclosing(miss.function);
        around.take_while(|id| !evidence.has_entered(*id)).any(|id| uncalled.contains(&id))
    };
    for miss in
        misses.iter().filter(|it| !is_behind_a_missed_call(it) && !is_by_design(evidence, it))
    {
        let site = evidence.site(miss.function, miss.step);
        let Cause { reason, level, span, blocker } = miss.cause;
        let mut violation = if miss.step.always_fails() {
            Violation::at_site(Reason::ConstantFalse, site)
        } else if evidence.test.unwatched_child && may_run_in_a_child(miss.cause) {
            doubts.push(UNWATCHED_CHILD);
            continue;
        } else {
            let at = Location { file: miss.function.file, span };
            let model = evidence.run.model;
            let is_late = |id| model.function(id).deferred && model.function(id).name_span == span;
            let detail = model.enclosing(miss.function).any(is_late).then(|| LATE.to_owned());
            Violation {
                level,
                at,
                detail,
                blocker: Some(blocker),
                ..Violation::at_site(reason, site)
            }
        };
        if excuses.cover(miss, violation.reason) {
            violation.level = excused_level;
        }
        violations.push(violation);
    }
    (violations, doubts)
}

/// What surrounds a block.
#[derive(Default, Clone, Copy)]
struct Around<'a> {
    optional_loop: bool,
    /// The handlers of the nearest `try` whose body holds the block.
    handlers: &'a [Handler],
    /// That `try` fails the test if its body raises nothing.
    must_raise: bool,
    /// The block ends by failing or skipping, so no green test could have run it.
    doomed: bool,
}

struct Search<'a> {
    evidence: &'a Evidence<'a>,
    misses: Vec<Miss<'a>>,
    doubts: Vec<&'static str>,
}

impl<'a> Search<'a> {
    /// Goes through a block that was entered.
    fn walk(&mut self, progress: Progress<'a>, block: &'a Block, around: Around<'a>) {
        let reached = progress.reached(block);
        let mut cause = None;
        for (position, step) in block.steps.iter().enumerate() {
            if reached[position] {
                cause = None;
                self.inside(progress, step, &block.steps[position + 1..], around);
            } else if position > 0 {
                let cause = *cause.get_or_insert_with(|| {
                    let cause = progress.why_not_past(&block.steps[..position]);
                    progress.as_handled(cause, around.handlers, around.must_raise)
                });
                self.miss_step(progress, step, cause, around);
            } else if step.any(&|step| self.evidence.run.helpers.is_site(step)) {
                // This first step has no hit but a later one does, so the points cannot be trusted.
                self.doubts.push(UNWATCHED_SITE);
            }
        }
    }

    /// Goes through a step that was reached.
    fn inside(
        &mut self,
        progress: Progress<'a>,
        step: &'a Step,
        rest: &[Step],
        around: Around<'a>,
    ) {
        match &step.kind {
            StepKind::Define(index) => {
                self.not_entered(progress.function.sibling(*index), None, around);
            }
            StepKind::Choice { arms } => {
                for (position, arm) in arms.iter().enumerate() {
                    let why = || progress.why_not_arm(arms, position, rest);
                    self.branch(progress, &arm.block, around, why);
                }
            }
            StepKind::Loop { body, otherwise, waits, optional, .. } => {
                let optional = *waits || (*optional && !progress.entered(body));
                let inner = Around { optional_loop: around.optional_loop || optional, ..around };
                let empty = || Cause::new(Reason::EmptyLoop, step.span, Blocker::Loop);
                self.branch(progress, body, inner, empty);
                if let Some(block) = otherwise {
                    self.branch(progress, block, inner, || progress.why_not_exhausted(step, body));
                }
            }
            StepKind::Try { body, handlers, otherwise, finally } => {
                let helpers = &self.evidence.run.helpers;
                let mut last_steps =
                    body.steps.iter().chain(otherwise.iter().flat_map(|it| &it.steps));
                let must_raise = last_steps.any(|step| helpers.fails(step))
                    || rest.first().is_some_and(|step| helpers.fails(step));
                let inner = Around { handlers, must_raise, ..around };
                self.walk(progress, body, if handlers.is_empty() { around } else { inner });
                for handler in handlers {
                    let doomed = handler.block.steps.last().is_some_and(raises);
                    let around =
                        Around { doomed: doomed && !progress.entered(&handler.block), ..around };
                    let why =
                        || progress.why_not_handler(handler, (body, handlers, otherwise.as_ref()));
                    self.branch(progress, &handler.block, around, why);
                }
                if let Some(block) = otherwise {
                    let why = || progress.why_not_otherwise(step, body, handlers);
                    self.branch(progress, block, around, why);
                }
                if let Some(block) = finally {
                    let why = || progress.why_not_past(std::slice::from_ref(step));
                    self.branch(progress, block, around, why);
                }
            }
            _ if self.evidence.run.helpers.is_site(step) => {
                self.reached_site(progress, step, around)
            }
            _ => {}
        }
    }

    fn branch(
        &mut self,
        progress: Progress<'a>,
        block: &'a Block,
        around: Around<'a>,
        why_not: impl FnOnce() -> Cause,
    ) {
        if progress.entered(block) {
            self.walk(progress, block, around);
        } else if !block.steps.is_empty() {
            self.miss_block(progress, block, why_not(), around);
        }
    }

    fn reached_site(&mut self, progress: Progress<'a>, step: &'a Step, around: Around<'a>) {
        let Evidence { run, test, .. } = self.evidence;
        let function = progress.function;
        if progress.saw(step.point).is_none() {
            self.doubts.push(UNWATCHED_SITE);
        } else if !step.point.is_some_and(|point| test.hit((function.file, point))) {
            self.doubts
                .extend((run.role(function) != Role::SharedFixture).then_some(UNCLEAR_OWNER));
        } else if let StepKind::Call { targets } = &step.kind {
            // A nested function is left out here, because it is judged where it is defined.
            let never_started = |id: &FunctionId| {
                let target = self.evidence.function(*id);
                let started = self.evidence.within(*id).saw(target.body.entry);
                target.lazy && target.parent.is_none() && started == Some(false)
            };
            if targets.iter().all(never_started) {
                let cause = Cause::new(Reason::NeverCalled, step.span, Blocker::LazyCall);
                self.misses.push(Miss {
                    function,
                    step,
                    cause,
                    in_optional_loop: around.optional_loop,
                });
            }
        }
    }

    /// Records every site of a function as missed. An entered function is walked separately.
    fn not_entered(&mut self, id: FunctionId, outer_cause: Option<Cause>, around: Around<'a>) {
        let (evidence, run) = (self.evidence, self.evidence.run);
        let (function, progress) = (evidence.function(id), evidence.within(id));
        // Many tests share a fixture's nested functions, and each calls only those it needs.
        let offered = !evidence.is_in_test(id) && run.role(id) != Role::Ordinary;
        if evidence.has_entered(id) || (offered && run.ever_entered(id)) {
            return;
        }
        match progress.saw(function.body.entry) {
            Some(false) => {
                let own = Cause::new(Reason::NeverCalled, function.name_span, Blocker::Function);
                self.miss_block(progress, &function.body, outer_cause.unwrap_or(own), around);
            }
            Some(true) => self.walk(progress, &function.body, around),
            None => self.doubts.extend(run.helpers.contains(id).then_some(UNWATCHED_SITE)),
        }
    }

    fn miss_block(
        &mut self,
        progress: Progress<'a>,
        block: &'a Block,
        cause: Cause,
        around: Around<'a>,
    ) {
        let around = Around {
            doomed: around.doomed || is_doomed(block, &self.evidence.run.helpers),
            ..around
        };
        for step in &block.steps {
            self.miss_step(progress, step, cause, around);
        }
    }

    fn miss_step(
        &mut self,
        progress: Progress<'a>,
        step: &'a Step,
        cause: Cause,
        around: Around<'a>,
    ) {
        let function = progress.function;
        if let StepKind::Define(index) = step.kind {
            self.not_entered(function.sibling(index), Some(cause), around);
        } else if !self.evidence.run.helpers.is_site(step) {
            let waits = matches!(step.kind, StepKind::Loop { waits: true, .. });
            let around = Around { optional_loop: around.optional_loop || waits, ..around };
            for (position, block) in step.blocks().into_iter().enumerate() {
                // A `try` body is meant to raise before its final `fail`, so it is not doomed.
                if position == 0 && matches!(step.kind, StepKind::Try { .. }) {
                    block
                        .steps
                        .iter()
                        .for_each(|step| self.miss_step(progress, step, cause, around));
                } else {
                    self.miss_block(progress, block, cause, around);
                }
            }
        } else if progress.saw(step.point).is_none() {
            self.doubts.push(UNWATCHED_SITE);
        } else if !around.doomed || step.always_fails() {
            self.misses.push(Miss {
                function,
                step,
                cause,
                in_optional_loop: around.optional_loop,
            });
        }
    }
}

/// Whether a block leads straight to a failure or a skip, so that no passing test can run it.
fn is_doomed(block: &Block, helpers: &Helpers) -> bool {
    let ends_test = |step: &Step| helpers.fails(step) || step.kind == StepKind::Skip;
    let may_leave = |step: &Step| step.any(&|step| matches!(step.kind, StepKind::Exit(_)));
    block.steps.iter().find(|step| ends_test(step) || may_leave(step)).is_some_and(ends_test)
}

fn raises(step: &Step) -> bool {
    step.kind == StepKind::Exit(Exit::Raise)
}

/// The helpers that the missed calls would have entered. Recursive calls do not count.
fn behind_missed_calls(evidence: &Evidence, misses: &[Miss]) -> FxHashSet<FunctionId> {
    let mut helpers = FxHashSet::default();
    for miss in misses {
        if let StepKind::Call { targets } = &miss.step.kind {
            let callers = || evidence.run.model.enclosing(miss.function);
            helpers.extend(targets.iter().filter(|helper| callers().all(|it| it != **helper)));
        }
    }
    helpers
}

/// Whether the miss is intended: the site is in an optional callback, or after an expected failure.
fn is_by_design(evidence: &Evidence, miss: &Miss) -> bool {
    let Miss { function, cause, .. } = *miss;
    let is_optional = |id: FunctionId| {
        let callback = evidence.function(id);
        callback.callback == Callback::Optional && callback.span.contains(cause.span)
    };
    match cause.blocker {
        Blocker::Function | Blocker::Raise
            if evidence.run.model.enclosing(function).any(is_optional) =>
        {
            true
        }
        Blocker::Raise => !evidence.is_in_test(function) && failed_as_meant(evidence, function),
        _ => false,
    }
}

/// A test can pass a function to a child process, or rerun itself in one with a variable set.
fn may_run_in_a_child(cause: Cause) -> bool {
    cause.blocker == Blocker::Function
        || matches!(cause.reason, Reason::Environment | Reason::EarlyReturn)
}
