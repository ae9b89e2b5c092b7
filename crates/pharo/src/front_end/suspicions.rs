//! Checks that may run and still be unable to fail, as far as the source and its points show.

use greenrot_core::model::{Function, Sign, Span, Step, StepKind, Suspicion};
use itertools::Itertools;

use crate::ast::{Block, Body, Expr, Send};
use crate::sunit;

const COMPARISONS: [&str; 9] = ["=", "==", "~=", "~~", "<", ">", "<=", ">=", "includes:"];

/// The suspicions of a method that has been lowered. Only its outermost statements are looked at.
pub fn of(text: &str, body: &Body, method: &Function) -> Vec<Suspicion> {
    let steps = method.body.all_steps();
    let mut found = Vec::new();
    for statement in &body.statements {
        let (Some(send), Some(step)) = (statement.send(), step_of(&steps, statement.span)) else {
            continue;
        };
        let Some(ran) = step.point else { continue };
        let proved = |sign, subject: &Expr| {
            Suspicion::of_source(sign, statement.span, ran).about(subject.span)
        };
        match step.kind {
            StepKind::Plain if method.test && COMPARISONS.contains(&&*send.selector) => {
                found.push(proved(Sign::Dropped, statement))
            }
            StepKind::Assertion(it) if it.flaw.is_none() => {
                found.extend(sign_of(text, send).map(|(sign, subject)| proved(sign, subject)));
            }
            _ => {}
        }
    }
    found
}

/// Whether a handler does no more than log the exception, or go on without a value.
pub fn ignores_exception(handler: &Block) -> bool {
    handler.body.statements.iter().all(|statement| match statement.send() {
        Some(send) if send.selector == "return:" => send.arguments[0].variable() == Some("nil"),
        Some(send) => {
            matches!(&*send.selector, "return" | "traceCr" | "crTrace" | "logCr")
                || send.receiver.variable() == Some("Transcript")
        }
        None => statement.variable() == Some("nil"),
    })
}

fn step_of<'a>(steps: &[&'a Step], span: Span) -> Option<&'a Step> {
    steps.iter().find(|step| step.span == span).copied()
}

fn sign_of<'a>(text: &str, assertion: &'a Send) -> Option<(Sign, &'a Expr)> {
    match (&*assertion.selector, &assertion.arguments[..]) {
        ("assert:identicalTo:", [one, other])
            if one.variable().is_some() && one.variable() == other.variable() =>
        {
            Some((Sign::SameValue, one))
        }
        (selector, [condition, ..]) if sunit::takes_a_boolean(selector) == Some(true) => {
            let send = condition.send()?;
            let is_a_size = send.receiver.send().is_some_and(|it| it.selector == "size");
            let other = send.arguments.first()?;
            let alternative = other
                .block()
                .and_then(|it| it.body.statements.iter().exactly_one().ok())
                .unwrap_or(other);
            match &*send.selector {
                ">=" if is_a_size && &text[other.span.range()] == "0" => {
                    Some((Sign::NeverNegative, &send.receiver))
                }
                "or:" | "|" if alternative.variable() == Some("true") => {
                    Some((Sign::OrTrue, alternative))
                }
                _ => None,
            }
        }
        _ => None,
    }
}
