//! Assertions that passed, and whose failure could not have reached the runner.

use super::evidence::{Evidence, Progress};
use super::finding::{Level, Location};
use super::grouping::Violation;
use crate::model::{Block, Catches, Exit, Handler, Sign, Span, Step, StepKind};

pub fn violations(evidence: &Evidence) -> Vec<Violation> {
    let mut violations = Vec::new();
    for &id in &evidence.entered {
        let (progress, function) = (evidence.within(id), evidence.function(id));
        let is_try = |step: &Step| matches!(&step.kind, StepKind::Try { handlers, .. } if !handlers.is_empty());
        if function.body.any(&is_try) {
            in_block(progress, &function.body, false, &mut violations);
        } else if function.detached && !may_signal(progress, &function.body) {
            let subject = (Sign::Detached, function.name_span);
            violations.extend(of_sites(progress, &function.body, subject, Level::Warning));
        }
    }
    violations
}

fn in_block(progress: Progress, block: &Block, in_loop: bool, violations: &mut Vec<Violation>) {
    for step in &block.steps {
        if let StepKind::Try { body, handlers, otherwise, .. } = &step.kind
            && let Some(handler) = handlers.iter().find(|it| takes_failures(it))
            && handler.ignores
            && !has_failed(progress, body)
// A handler that has run in a loop is there for the tries before the last.
&& !(in_loop && progress.entered(&handler.block))
        {
            let leaves = handler.block.any(&|step| matches!(step.kind, StepKind::Exit(_)));
            let leaves_a_trace = leaves || otherwise.is_some() || may_signal(progress, body);
            if !leaves_a_trace || (!in_loop && is_last_check(progress, step, handler)) {
                let is_broad = handler.catches == Catches::Everything;
                let level = if is_broad { Level::Error } else { Level::Warning };
                violations.extend(of_sites(progress, body, (Sign::Handled, handler.span), level));
            }
        }
        let in_loop = in_loop || matches!(step.kind, StepKind::Loop { .. });
        step.blocks().into_iter().for_each(|inner| in_block(progress, inner, in_loop, violations));
    }
}

fn takes_failures(handler: &Handler) -> bool {
    matches!(handler.catches, Catches::Everything | Catches::FailureByName)
}

/// A `try` whose body really fails is there for that failure, or has a finding for it.
fn has_failed(progress: Progress, body: &Block) -> bool {
    let failures = &progress.evidence.test.failures;
    let is_call = |step: &Step| matches!(step.kind, StepKind::Call { .. });
    failures.iter().any(|failure| {
        body.any(&|step| {
            is_call(step) || step.point.map(|it| (progress.function.file, it)) == Some(failure.at)
        })
    })
}

/// Whether other code follows the block's first site. A failure would skip that code, and the test
/// may notice: it may wait for an event that the code sets, for example.
fn may_signal(progress: Progress, block: &Block) -> bool {
    let is_site = |step: &Step| progress.evidence.run.helpers.is_site(step);
    let mut harmless = Vec::new();
    block.visit(&mut |step| match &step.kind {
        // A `finally` runs whether or not the assertion fails.
        StepKind::Try { finally: Some(always), .. } => harmless.extend(always.all_steps()),
        _ => harmless.extend(is_site(step).then_some(step)),
    });
    let is_other = |step: &Step| {
        step.blocks().is_empty() && !harmless.iter().any(|it| it.span.contains(step.span))
    };
    block.steps.iter().skip_while(|step| !step.any(&is_site)).any(|step| step.any(&is_other))
}

/// Whether the `try` is in the test itself, and nothing after its body can fail the test.
fn is_last_check(progress: Progress, attempt: &Step, handler: &Handler) -> bool {
    let (evidence, helpers) = (progress.evidence, &progress.evidence.run.helpers);
    let function = evidence.function(progress.function);
    let can_fail = |step: &Step| {
        helpers.is_site(step) || helpers.fails(step) || step.kind == StepKind::Exit(Exit::Raise)
    };
    let end = handler.span.start.max(attempt.span.start);
    evidence.test.bodies.contains(&progress.function)
        && !function.may_check
        && !function.body.any(&|step| step.span.start > end && can_fail(step))
}

/// The sites of the block that ran, as one finding at the first of them.
fn of_sites(progress: Progress, block: &Block, sign: (Sign, Span), level: Level) -> Vec<Violation> {
    let (evidence, function) = (progress.evidence, progress.function);
    let mut sites = Vec::new();
    unguarded_steps(block, &mut sites);
    sites.retain(|step| {
        let counts = match step.kind {
            StepKind::Assertion(it) => {
                it.flaw.is_none() && !(it.passes_handlers && sign.0 == Sign::Handled)
            }
            _ => evidence.run.helpers.is_site(step),
        };
        counts && step.point.is_some_and(|point| evidence.test.hit((function.file, point)))
    });
    let violation = |step: &&Step| Violation {
        // A helper may fail in a way that the handler lets through.
        level: if matches!(step.kind, StepKind::Call { .. }) { Level::Warning } else { level },
        at: Location { file: function.file, span: sites[0].span },
        ..Violation::of_sign(evidence.run.model, evidence.site(function, step), sign, None)
    };
    sites.iter().map(violation).collect()
}

/// The steps whose failures no `try` inside the block takes first.
fn unguarded_steps<'a>(block: &'a Block, steps: &mut Vec<&'a Step>) {
    for step in &block.steps {
        steps.push(step);
        let is_guarded = matches!(&step.kind, StepKind::Try { handlers, .. } if handlers.iter().any(takes_failures));
        for inner in step.blocks().into_iter().skip(usize::from(is_guarded)) {
            unguarded_steps(inner, steps);
        }
    }
}
