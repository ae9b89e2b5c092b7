//! What the source alone shows to be wrong with an assertion.

use greenrot_core::model::Flaw;

use crate::library::{Check, Claim, Style};
use crate::tree::{Kind, Node};

/// No assertion ends in one of these.
#[rustfmt::skip]
const JOINERS: [&str; 17] = ["", "not", "resolves", "rejects", "to", "be", "been", "is", "that", "which", "and", "has", "have", "with", "deep", "does", "eventually"];

pub fn flaw_of(whole: Node, check: &Check) -> Option<Flaw> {
    if is_unfinished(whole, check) {
        return Some(Flaw::Unfinished);
    }
    let subject = check.subject?;
    let is_an_object =
        subject.is_function() || matches!(subject.kind(), Kind::Array | Kind::Object);
    // An asynchronous function rejects, and never throws.
    if subject.is_async()
        && check.chain.has(&["not"])
        && check.matcher.to_lowercase().contains("throw")
        && !check.is_promised()
    {
        return Some(Flaw::AlwaysTrue);
    }
    let holds = match check.claim()? {
        Claim::Truthy
            if subject.is(Kind::Text)
                && check.expected.is_some_and(|it| it.quoted().is_none())
                && truth_of(subject)? =>
        {
            return Some(Flaw::AlwaysTrue);
        }
        Claim::Truthy | Claim::Defined if is_an_object => return Some(Flaw::AlwaysTrue),
        Claim::Truthy => truth_of(subject)?,
        Claim::Falsy if check.matcher == "toBeFalsy" => !truth_of(subject)?,
        Claim::Equals(other)
            if is_plain(subject) && is_plain(other) && subject.text() == other.text() =>
        {
            true
        }
        Claim::Equals(other)
            if [subject, other]
                .iter()
                .all(|it| matches!(it.text(), "true" | "false" | "0" | "1"))
                && !check.matcher.ends_with("equal") =>
        {
            false
        }
        Claim::Equals(other)
            if [subject, other].iter().all(|it| matches!(it.text(), "true" | "false")) =>
        {
            false
        }
        _ => return None,
    };
    Some(if holds { Flaw::ConstantTrue } else { Flaw::ConstantFalse })
}

fn is_plain(value: Node) -> bool {
    matches!(value.kind(), Kind::Literal | Kind::Text) && !value.text().starts_with('/')
}

fn truth_of(value: Node) -> Option<bool> {
    match value.kind() {
        Kind::Unary("!") => truth_of(value.first()).map(|it| !it),
        _ => {
            is_plain(value).then(|| !matches!(value.text(), "false" | "0" | "null" | "''" | "\"\""))
        }
    }
}

fn is_unfinished(whole: Node, check: &Check) -> bool {
    let is_dropped = whole.parent_if(Kind::Await).unwrap_or(whole).dropped_by().is_some();
    let is_uncalled_matcher = !whole.is(Kind::Call)
        && check.matcher.strip_prefix("to").is_some_and(|it| it.starts_with(char::is_uppercase));
    let is_an_arrows_value =
        whole.parent().is_some_and(|it| it.is_function() && it.taker().is_some());
    match check.style {
        Style::Expect | Style::Should => {
            if whole.parent_if(Kind::Assignment).is_some_and(|it| it.first() == whole) {
                return check.style == Style::Expect;
            }
            let stops_short = JOINERS.contains(&check.matcher)
                && (Some(whole) == check.opening || whole.is(Kind::Member));
            // Awaiting the subject, or querying for it, is a check of its own.
            (is_dropped && stops_short && !check.has_a_checking_subject())
                || (is_uncalled_matcher && (is_dropped || is_an_arrows_value))
        }
        // A request is sent when it is awaited or given a callback.
        Style::Supertest => {
            let may_be_a_callback = |it: Node| {
                !matches!(
                    it.kind(),
                    Kind::Literal | Kind::Text | Kind::Template | Kind::Object | Kind::Array
                )
            };
            let mut expectations =
                check.chain.links.iter().filter(|it| it.name == "expect").filter_map(|it| it.call);
            whole.dropped_by().is_some()
                && !check.chain.has(&["end", "then", "catch", "pipe"])
                && !expectations.any(|it| it.arguments().len() > 1 && may_be_a_callback(it.last()))
        }
        Style::Assert | Style::Call => false,
    }
}

/// `catch (error) { expect(error).toBeUndefined() }` fails the test whenever it runs.
pub fn stands_in_for_fail(whole: Node, check: &Check) -> bool {
    let takes_errors = |it: Node| {
        it.is(Kind::Catch)
            || it.taker().is_some_and(|call| {
                call.last_name() == "catch"
                    || (call.last_name() == "then" && call.child(2) == Some(it))
                    || call.child(1).and_then(Node::quoted) == Some("error")
            })
    };

    denied(check).and_then(Node::parameter_of).is_some_and(|it| takes_errors(it) && it.holds(whole))
}

/// `(error) => assert(!error)` guards a path that the test may not mean to take, as `ifError` does.
pub fn only_denies_an_error(whole: Node, check: &Check) -> bool {
    let callback = denied(check)
        .filter(|it| matches!(it.text(), "err" | "error"))
        .and_then(Node::parameter_of);
    callback.is_some_and(|it| {
        it.taker().is_some() && it.body().statements().len() == 1 && it.parameters().count() == 1
    }) && !stands_in_for_fail(whole, check)
}

/// The value that the check says is absent.
fn denied<'a>(check: &Check<'a>) -> Option<Node<'a>> {
    let subject = check.subject?;
    let (subject, denies) = match (subject.kind(), check.claim()) {
        (Kind::Unary("!"), claim) => (subject.first(), claim == Some(Claim::Truthy)),
        (_, Some(Claim::Equals(other))) => (subject, matches!(other.text(), "null" | "undefined")),
        (_, claim) => (subject, claim == Some(Claim::Falsy)),
    };
    denies.then_some(subject)
}
