//! The signs that a test wanted an assertion to fail.

use super::evidence::Evidence;
use crate::model::{Callback, FunctionId, Span, Step, StepKind};
use crate::trace::Failure;

/// A shorter string would match too many messages by chance.
const SHORTEST_MESSAGE: usize = 3;

/// Whether the test names the assertion error's type, or a library that catches failures by design
/// ran the function.
pub fn is_expected(evidence: &Evidence, function: FunctionId) -> bool {
    let (run, entered) = (evidence.run, || evidence.entered.iter().copied());
    let may_fail = |id: &FunctionId| evidence.function(*id).callback != Callback::Plain;
    let around = || run.model.enclosing(function);
    if entered().any(|id| evidence.function(id).expects_failure) || around().any(|id| may_fail(&id))
    {
        return true;
    }
    let callbacks: Vec<_> = entered().filter(may_fail).collect();
    !callbacks.is_empty() && {
        let reached = run.reach_of(callbacks);
        around().any(|id| reached.contains(&id))
    }
}

/// Whether another assertion that ran checks the message that the author gave this failure.
pub fn message_is_checked(
    evidence: &Evidence,
    (function, step): (FunctionId, &Step),
    failure: &Failure,
) -> bool {
    let text =
        |id: FunctionId, span: Span| &evidence.run.model.files[id.file as usize].text[span.range()];
    // Skip an assertion's operand strings, which the test may compare again for other reasons.
    let is_message = |string: &&str| {
        let after_type = failure.message.split_once(": ").map_or("", |(_, rest)| rest);
        step.always_fails()
            || [&failure.message, after_type].iter().any(|it| it.starts_with(string))
    };
    let messages: Vec<_> = strings(text(function, step.span)).filter(is_message).collect();
    let is_most_of_one = |string: &str| {
        messages
            .iter()
            .any(|it| string.contains(it) || (it.contains(string) && 2 * string.len() >= it.len()))
    };
    let checks_it = |(id, other): (FunctionId, &Step)| {
        let holds_it = id.file == function.file && other.span.contains(step.span);
        let parts = match holds_it {
            true => [(other.span.start, step.span.start), (step.span.end, other.span.end)],
            false => [other.span.into(), (0, 0)],
        };
        id != function
            && evidence.run.helpers.is_site(other)
            && !other.always_fails()
            && parts.into_iter().any(|part| strings(text(id, part.into())).any(is_most_of_one))
    };
    !messages.is_empty() && evidence.steps_run().into_iter().any(checks_it)
}

/// Whether another function checked an exception that this failure may have caused.
pub fn may_be_checked(evidence: &Evidence, function: FunctionId, failure: &Failure) -> bool {
    let checks_one = |id: FunctionId| {
        let in_a_handler = |step: &Step| match &step.kind {
            StepKind::Try { handlers, .. } if !failure.other_thread => {
                handlers.iter().any(|it| evidence.within(id).checked(&it.block))
            }
            _ => false,
        };
        let other = evidence.function(id);
        other.checks_exception || other.body.any(&in_a_handler)
    };
    evidence.entered.iter().any(|id| *id != function && checks_one(*id))
}

/// Whether the step may be a sample error. A callback that only raises the assertion error may mean
/// "this must not be called", but may also test how the code under test handles an error.
pub fn may_be_a_sample(evidence: &Evidence, id: FunctionId, step: &Step) -> bool {
    let function = evidence.function(id);
    let calls_it = |(_, call): (FunctionId, &Step)| matches!(&call.kind, StepKind::Call { targets } if targets.contains(&id));
    (function.raised_failures.contains(&step.span) || step.kind != StepKind::Fail)
        && step.always_fails()
        && function.body.steps.iter().any(|outermost| outermost.span == step.span)
        && !evidence.run.helpers.contains(id)
        && !evidence.steps_run().into_iter().any(calls_it)
}

/// Yields the contents of the quoted strings in a piece of source.
fn strings(mut code: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        let start = code.find(['"', '\''])?;
        let (string, rest) = code[start + 1..].split_once(&code[start..=start])?;
        code = rest;
        Some(string)
    };
    std::iter::from_fn(next).filter(|string| string.len() >= SHORTEST_MESSAGE)
}

#[cfg(test)]
mod tests {
    use super::strings;

    #[test]
    fn strings_are_found_between_either_kind_of_quote() {
        let code = r#"check("it's out", 'say "tea"', "", 'x', "never closed)"#;
        assert_eq!(strings(code).collect::<Vec<_>>(), ["it's out", r#"say "tea""#]);
    }
}
