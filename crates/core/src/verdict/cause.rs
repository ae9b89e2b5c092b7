//! Why a block was not entered, or a step not reached.

use super::evidence::Progress;
use super::finding::{Blocker, Level, Reason};
use crate::model::{Arm, Block, Catches, Exit, FunctionId, Handler, Span, Step, StepKind};

#[derive(Debug, Clone, Copy)]
pub struct Cause {
    pub reason: Reason,
    pub level: Level,
    pub span: Span,
    pub blocker: Blocker,
}

impl Cause {
    pub fn new(reason: Reason, span: Span, blocker: Blocker) -> Self {
        Self { reason, level: reason.level(), span, blocker }
    }
}

/// The arm or handler from which a jump was taken.
#[derive(Clone, Copy)]
struct Guard<'a> {
    block: &'a Block,
    environment: bool,
}

struct Jump<'a> {
    step: &'a Step,
    leaves_test: bool,
    guard: Option<Guard<'a>>,
    asserted: bool,
}

impl<'a> Progress<'a> {
    /// Explains why an arm was not entered. `rest` is what follows the choice in its block.
    pub fn why_not_arm(self, arms: &[Arm], position: usize, rest: &[Step]) -> Cause {
        let arm = &arms[position];
        // If the arm ends in a jump, the steps after the choice act as its `else`.
        let jumps_over_rest = arm.block.steps.last().is_some_and(is_jump);
        let other_asserted = arms.iter().any(|other| self.checked(&other.block))
            || (jumps_over_rest && rest.iter().any(|step| self.checked_in(step)));
        let mut preferred = arms[..position].iter().filter(|other| self.entered(&other.block));
        let environment = match preferred.next() {
            Some(first) => first.environment && preferred.all(|other| other.environment),
            None => arm.environment,
        };
        Cause::new(choice_reason(other_asserted, environment), arm.span, Blocker::Arm)
    }

    pub fn why_not_handler(
        self,
        handler: &Handler,
        (body, handlers, otherwise): (&Block, &[Handler], Option<&Block>),
    ) -> Cause {
        let others = || handlers.iter().map(|other| &other.block);
        let other_asserted = others().chain(otherwise).any(|block| self.checked(block))
            || self.ended_in_a_check(body)
            || (handler.catches == Catches::FailureByName && self.checked(body));
        let environment = handler.catches == Catches::FailedImport;
        if other_asserted || environment || others().any(|block| self.entered(block)) {
            let reason = choice_reason(other_asserted, environment);
            return Cause::new(reason, handler.span, Blocker::Handler);
        }
        // If the test also checks the body's result, it may accept either outcome.
        let mut after_the_first = body.steps.iter().skip_while(|step| self.checked_in(step));
        let may_allow_both = after_the_first.any(|step| self.checked_in(step))
            || self.evidence.last_check(self.function) > Some(handler.span.start);
        let level = if may_allow_both { Level::Warning } else { Level::Error };
        Cause { level, ..Cause::new(Reason::NoException, handler.span, Blocker::Handler) }
    }

    /// Explains why the `else` of a `try`, which runs when nothing is raised, did not run.
    pub fn why_not_otherwise(self, step: &'a Step, body: &Block, handlers: &[Handler]) -> Cause {
        if let Some(jump) = self.best_jump(std::slice::from_ref(step), 0) {
            return self.jump_cause(jump);
        }
        let raised = self.raised_in(body).unwrap_or_else(|| self.raised_at(step));
        if handlers.iter().any(|handler| self.checked(&handler.block)) {
            return Cause::new(Reason::OtherBranchAsserted, raised.span, Blocker::Raise);
        }
        self.as_failed_import(raised, handlers)
    }

    /// Explains why a loop never ran to its end.
    pub fn why_not_exhausted(self, step: &Step, body: &'a Block) -> Cause {
        let mut jumps = Vec::new();
        self.jumps_in(body, 0, None, &mut jumps);
        jumps.retain(|jump| jump.step.kind != StepKind::Exit(Exit::Continue(1)));
        best(jumps).map_or_else(|| self.raised_at(step), |jump| self.jump_cause(jump))
    }

    /// Explains why control reached the last of these steps, but never got past it.
    pub fn why_not_past(self, steps: &'a [Step]) -> Cause {
        let last = steps.iter().rposition(|step| !matches!(step.kind, StepKind::Define(_)));
        let last = last.unwrap_or(steps.len() - 1);
        match self.best_jump(steps, last) {
            Some(jump) => self.jump_cause(jump),
            None => self.raised_at(self.culprit(&steps[..=last])),
        }
    }

    /// Adjusts the cause if a handler checked the exception and the test does not require one. The
    /// rest of the `try` is then just the branch for the other outcome.
    pub fn as_handled(self, cause: Cause, handlers: &[Handler], must_raise: bool) -> Cause {
        let was_checked = || handlers.iter().any(|handler| self.checked(&handler.block));
        if cause.reason == Reason::AfterException && !must_raise && was_checked() {
            return Cause::new(Reason::OtherBranchAsserted, cause.span, cause.blocker);
        }
        self.as_failed_import(cause, handlers)
    }

    /// Blames the environment if a handler for a missing library caught the exception.
    fn as_failed_import(self, cause: Cause, handlers: &[Handler]) -> Cause {
        let missing = |it: &Handler| it.catches == Catches::FailedImport && self.entered(&it.block);
        if cause.reason == Reason::AfterException && handlers.iter().any(missing) {
            return Cause::new(Reason::Environment, cause.span, cause.blocker);
        }
        cause
    }

    fn ended_in_a_check(self, body: &Block) -> bool {
        let mut steps = body.steps.iter().rev().skip_while(|step| is_jump(step)).peekable();
        let last_point = steps.peek().map(|step| step.point);
        steps.take_while(|step| Some(step.point) == last_point).any(|step| self.checked_in(step))
    }

    /// Picks a jump out of `steps[from..]`, or a non-local return from a nested function.
    fn best_jump(self, steps: &'a [Step], from: usize) -> Option<Jump<'a>> {
        let mut jumps = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            if position >= from || matches!(step.kind, StepKind::Define(_)) {
                let start = jumps.len();
                self.jumps_from(step, 0, None, &mut jumps);
                for jump in jumps[start..].iter_mut().filter(|jump| jump.guard.is_none()) {
                    jump.asserted |= self.checked_in(step);
                }
            }
        }
        best(jumps)
    }

    fn jumps_in(
        self,
        block: &'a Block,
        loops: u8,
        guard: Option<Guard<'a>>,
        out: &mut Vec<Jump<'a>>,
    ) {
        if self.entered(block) || self.is_blind_to(block) {
            for (step, _) in block.steps.iter().zip(self.reached(block)).filter(|(_, it)| *it) {
                self.jumps_from(step, loops, guard, out);
            }
        }
    }

    /// Collects the jumps that were taken inside a reached step. `loops` counts the loops that the
    /// search has entered, and a `break` or `continue` that stays within them is ignored.
    fn jumps_from(
        self,
        step: &'a Step,
        loops: u8,
        guard: Option<Guard<'a>>,
        out: &mut Vec<Jump<'a>>,
    ) {
        match &step.kind {
            StepKind::Exit(exit) => {
                let leaves_test = match *exit {
                    Exit::Return => self.evidence.test.bodies.contains(&self.function),
                    Exit::ReturnFromOutermost => self.evidence.is_in_test(self.function),
                    Exit::Break(levels) | Exit::Continue(levels) if levels > loops => false,
                    _ => return,
                };
                let asserted = guard.is_some_and(|guard| self.checked(guard.block));
                out.push(Jump { step, leaves_test, guard, asserted });
            }
            StepKind::Choice { arms } => {
                for Arm { block, environment, .. } in arms {
                    let guard = Guard { block, environment: *environment };
                    self.jumps_in(block, loops, Some(guard), out);
                }
            }
            StepKind::Loop { body, otherwise, .. } => {
                self.jumps_in(body, loops.saturating_add(1), guard, out);
                otherwise.iter().for_each(|block| self.jumps_in(block, loops, guard, out));
            }
            StepKind::Try { body, handlers, otherwise, finally } => {
                for block in [body].into_iter().chain(otherwise).chain(finally) {
                    self.jumps_in(block, loops, guard, out);
                }
                for Handler { block, catches, .. } in handlers {
                    let guard = Guard { block, environment: *catches == Catches::FailedImport };
                    self.jumps_in(block, loops, Some(guard), out);
                }
            }
            StepKind::Define(index) => {
                let inner = self.function.sibling(*index);
                let body = &self.evidence.function(inner).body;
                let mut jumps = Vec::new();
                let guard = Guard { block: body, environment: false };
                self.evidence.within(inner).jumps_in(body, 0, Some(guard), &mut jumps);
                jumps.retain(|jump| jump.step.kind == StepKind::Exit(Exit::ReturnFromOutermost));
                out.append(&mut jumps);
            }
            _ => {}
        }
    }

    fn jump_cause(self, jump: Jump) -> Cause {
        let reason = if jump.leaves_test && !jump.asserted {
            Reason::EarlyReturn
        } else {
            choice_reason(jump.asserted, jump.guard.is_some_and(|guard| guard.environment))
        };
        Cause::new(reason, jump.step.span, Blocker::Jump)
    }

    fn raised_in(self, block: &Block) -> Option<Cause> {
        let mut steps = block.steps.iter().zip(self.reached(block));
        let last = steps.rposition(|(step, it)| it && !matches!(step.kind, StepKind::Define(_)))?;
        self.entered(block).then(|| self.raised_at(self.culprit(&block.steps[..=last])))
    }

    /// Finds the step that raised, given that the last of `steps` was the last one reached. A site
    /// is hit before its operands run and may have returned, so then its whole statement is blamed.
    fn culprit(self, steps: &[Step]) -> &Step {
        let last = &steps[steps.len() - 1];
        let is_exact = matches!(last.kind, StepKind::Plain | StepKind::Exit(Exit::Raise))
            && self.saw(last.point) == Some(true);
        let whole = steps.iter().find(|step| !is_exact && step.span.contains(last.span));
        whole.filter(|whole| whole.span != last.span).unwrap_or(last)
    }

    /// Blames the innermost statement of this step at which control was last seen.
    fn raised_at(self, step: &Step) -> Cause {
        let inner = match &step.kind {
            StepKind::Import => return Cause::new(Reason::Environment, step.span, Blocker::Raise),
            StepKind::Suspend => {
                return Cause::new(Reason::NeverCalled, step.span, Blocker::Suspension);
            }
            // If the body reached its last step, any iteration or the loop's head may have raised.
            StepKind::Loop { body, .. } if self.reached(body).last() == Some(&true) => {
                self.raised_in(body).filter(|cause| cause.blocker == Blocker::Suspension)
            }
            StepKind::Try { body, handlers, otherwise, .. } => {
                let handlers = handlers.iter().map(|handler| &handler.block);
                handlers.chain(otherwise).chain([body]).find_map(|block| self.raised_in(block))
            }
            _ => step.blocks().into_iter().rev().find_map(|block| self.raised_in(block)),
        };
        inner.unwrap_or(Cause::new(Reason::AfterException, step.span, Blocker::Raise))
    }
}

fn choice_reason(other_asserted: bool, environment: bool) -> Reason {
    match (other_asserted, environment) {
        (true, _) => Reason::OtherBranchAsserted,
        (false, true) => Reason::Environment,
        (false, false) => Reason::BranchNotTaken,
    }
}

fn is_jump(step: &Step) -> bool {
    matches!(step.kind, StepKind::Exit(exit) if exit != Exit::Raise)
}

/// Picks one of several jumps: an early return if there is one, then one whose branch asserted.
fn best(jumps: Vec<Jump>) -> Option<Jump> {
    jumps.into_iter().min_by_key(|jump| (!jump.leaves_test || jump.asserted, !jump.asserted))
}

/// A site that did not run.
pub struct Miss<'a> {
    pub function: FunctionId,
    pub step: &'a Step,
    pub cause: Cause,
    /// An enclosing loop may rightly run zero times: it waits, or is over an optional argument.
    pub in_optional_loop: bool,
}
