//! Statements that ask a question, and do nothing with the answer.

use greenrot_core::model::names::first_word;
use greenrot_jvm::parser::{NodeExt, chain};
use tree_sitter::Node;

use super::call_of;
use crate::front_end::scope::Scope;

/// These have no effect for which a test would call them.
#[rustfmt::skip]
const QUESTIONS: [&str; 17] = [
    "equals", "equalsIgnoreCase", "deepEquals", "contentEquals", "contains", "containsAll", "containsKey", "containsValue",
    "startsWith", "endsWith", "isEmpty", "isBlank", "isPresent", "anyMatch", "allMatch", "noneMatch", "isInstance",
];

const JDK_CLASSES: [&str; 6] = ["String", "List", "Set", "Collection", "Optional", "ArrayList"];

/// A mock records a call that stands near one of these words, and a comment may say that only the
/// call's effect matters.
#[rustfmt::skip]
const ON_PURPOSE: [&str; 19] = [
    "verify", "when(", "given(", "then(", "expectlastcall", "replay", "oneof(", "allowing(", "checking(", "expectations",
    "throw", "crash", "trigger", "smoke", "cache", "coverage", "npe", "returnvalueignored", "resultofmethodcallignored",
];

/// The call that a statement of a test consists of, if its result is all that it is good for.
pub fn question<'t>(scope: &Scope, statement: Node<'t>, test: Node) -> Option<Node<'t>> {
    let source = scope.source;
    let call = call_of(statement)?;
    let name = call.name(source);
    let is_last = || {
        std::iter::successors(statement.next_named_sibling(), Node::next_named_sibling)
            .all(|it| it.is_extra())
            && statement.parent() == test.field("body")
    };
    let is_named_so = ["is", "has", "matches", "exists"].contains(&first_word(name));
    if !(QUESTIONS.contains(&name) || (is_named_so && is_last())) {
        return None;
    }
    // A test may show that a question leaves an object of the project as it was, or warms it up.
    let is_examined_later = |receiver: Node| {
        let is_the_jdks =
            scope.written_type(receiver).is_some_and(|it| JDK_CLASSES.contains(&&*it));
        receiver.kind() == "identifier"
            && !is_the_jdks
            && source[statement.end_byte()..test.end_byte()]
                .contains(&format!("{}.", receiver.text(source)))
    };
    if name != "equals" && call.field("object").is_some_and(is_examined_later) {
        return None;
    }
    let code = test.text(source).to_lowercase();
    let body = code.split_once('{').map_or("", |(_, body)| body);
    let is_an_assertion = chain(call).iter().any(|it| it.name(source).starts_with("assert"));
    let is_named_so = ["nothrow", "notthrow", "notfail", "nullsafe", "crash"]
        .iter()
        .any(|it| test.name(source).to_lowercase().replace('_', "").contains(it));
    (!is_an_assertion && !is_named_so && !ON_PURPOSE.iter().any(|it| body.contains(it)))
        .then_some(call)
}
