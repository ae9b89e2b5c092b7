//! The summaries and failure messages that the repairs of all languages share.

use crate::names::{noun, words_of};

/// The longest piece of code that a message quotes, since more is hard to read.
const LONGEST_QUOTE: usize = 40;

pub const NEVER_LOOPED: &str = "the loop never ran";
pub const GUARD_LOOP: &str = "fail unless the loop runs";
pub const GUARD_HANDLER: &str = "fail when the exception does not come";
pub const GUARD_CALLBACK: &str = "fail unless it is called";
pub const LET_THROUGH: &str = "let the failure past the handler";

/// The failure message for an empty loop, such as "expected at least one order".
pub fn no_items(variable: Option<&str>, collection: &str) -> String {
    match variable.and_then(noun) {
        Some(noun) => format!("expected at least one {}", words_of(noun).join(" ")),
        None if collection.len() > LONGEST_QUOTE => NEVER_LOOPED.to_owned(),
        None => format!("{collection} is empty"),
    }
}

pub fn never_called(callback: &str) -> String {
    format!("{callback} was never called")
}
