//! Why a finding is left alone, where several languages have the same reason.

pub const SKIP_IS_CAUGHT: &str = "a handler around it would catch the skip";
pub const RETURN_HAS_VALUE: &str = "the `return` has a value, which a skip would drop";
pub const RETURN_IN_LOOP: &str =
    "a `return` from a loop may mean that the test found what it sought";
pub const RETURN_ON_SUCCESS: &str =
    "the `return` is reached when nothing is raised, which may mean that the test has passed";
pub const RETURN_IS_ALL: &str = "the `return` is all that its block holds";
pub const MESSAGE_IS_CODE: &str =
    "its message may run code or be a condition, and the edit would drop it";
pub const ASSERTED_EMPTY: &str = "the test asserts that there are no items, so delete the loop";
pub const NO_IF: &str = "its condition is not that of an `if`";
pub const CONDITION_RUNS_CODE: &str = "its condition runs code, which `fail` would not";
pub const NO_PLAIN_ASSERTION: &str = "it is no plain assertion";
pub const TRY_LEAVES: &str =
    "the `try` ends by leaving, so a `fail` after it would never be reached";
pub const HANDLER_LEAVES: &str = "the handler leaves, so nothing after the `try` would run";
pub const FINALLY_CLEANS_UP: &str =
    "after the `try`, its `finally` would have cleaned up before the assertion";
pub const IN_RAISING_STATEMENT: &str = "the assertion is part of the statement that raises";
pub const HANDLER_WANTS_FAILURE: &str =
    "the handler asks for this very failure; only the test's author can tell why";
pub const OUTSIDE_THE_TEST: &str =
    "it is not written inside the test, which has no way to get at its failure";
pub const UNDER_A_CONDITION: &str =
    "it is written under a condition, so the test may pass without it";
pub const INTENT_UNKNOWN: &str = "only the test's author can tell what it was meant to check";
pub const NO_EDIT: &str = "only the test's author can tell what it should check";
pub const IN_NO_STATEMENT: &str = "it is in no statement";
pub const IN_NO_METHOD: &str = "it is in no method";

/// `why` is the reason for which a runner does not see a test.
pub fn stays_hidden(why: &str) -> String {
    format!("{why}, and no small edit changes that")
}

pub fn does_not_parse(problem: impl std::fmt::Display) -> String {
    format!("the file does not parse: {problem}")
}
