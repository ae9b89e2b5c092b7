//! What the calls of the runners and of the assertion libraries mean.

mod checks;
mod declarations;

use crate::tree::{Kind, Node};
pub use checks::{Check, Claim, Meaning, Style, meaning_of};
pub use declarations::{Declaration, Declared, declaration_of};

/// Importing one of these makes a file test code, wherever it is.
pub const TEST_LIBRARIES: [&str; 7] =
    ["vitest", "node:test", "@jest/globals", "mocha", "chai", "supertest", "sinon"];

/// The tests of these run in a browser, or under a runner of their own.
pub const OTHER_RUNNERS: [&str; 7] =
    ["@playwright/test", "cypress", "ava", "tap", "tape", "bun:test", "uvu"];

/// Each of these calls its callback until it stops throwing.
#[rustfmt::skip]
const RETRIES: [&str; 8] = ["waitFor", "waitUntil", "waitForExpect", "poll", "eventually", "retry", "pRetry", "toPass"];

/// Each of these sends its callback elsewhere as text.
#[rustfmt::skip]
const REMOTE: [&str; 10] = ["evaluate", "evaluateHandle", "evaluateOnNewDocument", "$eval", "$$eval", "execute", "executeAsync", "executeScript", "waitForFunction", "addInitScript"];

pub const PROMISE_LINKS: [&str; 3] = ["then", "catch", "finally"];

pub const TIMERS: [&str; 6] = [
    "setTimeout",
    "setInterval",
    "setImmediate",
    "nextTick",
    "queueMicrotask",
    "requestAnimationFrame",
];

pub const FOR_EACH_ITEM: [&str; 2] = ["forEach", "map"];

pub fn retries(call: Node) -> bool {
    RETRIES.contains(&call.last_name())
}

/// Whether the function has to stay as it is written: it is run from its text, or it is the factory
/// of a mocked module, which the runner moves above the imports.
pub fn must_stay_as_written(function: Node) -> bool {
    let is_a_factory = |call: Node| {
        matches!(
            call.first().text(),
            "jest.mock" | "vi.mock" | "vi.hoisted" | "jest.unstable_mockModule"
        )
    };
    let binding = function.holder().filter(|it| it.is(Kind::Binding));
    function.taker().is_some_and(is_a_factory)
        || binding.into_iter().flat_map(Node::uses).chain([function]).any(is_sent_as_text)
}

fn is_sent_as_text(value: Node) -> bool {
    let stringifies_a_parameter = |callee: Node| {
        let parameters = callee
            .only_value()
            .filter(|it| it.is_function())
            .into_iter()
            .flat_map(Node::parameters);
        parameters
            .flat_map(|it| it.first().uses())
            .any(|it| is_turned_into_text(it) && is_part_of_a_call(it))
    };
    is_turned_into_text(value)
        || value.taker().is_some_and(|call| {
            REMOTE.contains(&call.last_name()) || stringifies_a_parameter(call.first())
        })
}

fn is_turned_into_text(value: Node) -> bool {
    value.parent().is_some_and(|it| {
        matches!(it.kind(), Kind::Template | Kind::Binary("+"))
            || matches!(it.last_name(), "toString" | "String")
    })
}

/// Whether the text that is made of the value calls it, as in `(${work})()`.
fn is_part_of_a_call(value: Node) -> bool {
    let around = value.and_ancestors().take_while(|it| !it.is_statement()).last();
    around.is_some_and(|it| it.text().contains(")("))
}

/// Whether the statement only logs.
pub fn logs(statement: Node) -> bool {
    let call = statement.value();
    call.is(Kind::Call)
        && (call.text().starts_with("console.")
            || matches!(call.last_name(), "diagnostic" | "log" | "debug"))
}
