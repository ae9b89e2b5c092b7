//! Reasons for leaving a finding alone, shared by the recipes and the languages.

pub const RETURN_HAS_VALUE: &str = "the `return` has a value, which a skip would drop";
pub const IN_NO_STATEMENT: &str = "it is in no statement";
pub const NO_IF: &str = "its condition is not that of an `if`";
pub const CONDITION_RUNS_CODE: &str = "its condition runs code, which `fail` would not";
pub const NO_PLAIN_ASSERTION: &str = "it is no plain assertion";
pub const HANDLER_WANTS_FAILURE: &str =
    "the handler asks for this very failure; only the test's author can tell why";
pub const INTENT_UNKNOWN: &str = "only the test's author can tell what it was meant to check";
pub const NO_EDIT: &str = "only the test's author can tell what it should check";

pub fn does_not_parse(problem: impl std::fmt::Display) -> String {
    format!("the file does not parse: {problem}")
}

/// `raising` is the language's word for what the line does: "raising" or "throwing".
pub fn never_bound(name: &str, raising: &str) -> String {
    format!("the assertion reads `{name}`, which the {raising} line never bound")
}
