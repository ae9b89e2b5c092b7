//! What the repairs that several languages have are called, and the messages that they write.

use super::names::{noun, words_of};

/// More code than this makes a message hard to read.
const LONGEST_QUOTE: usize = 40;

pub const NEVER_LOOPED: &str = "the loop never ran";
pub const GUARD_LOOP: &str = "fail unless the loop runs";
pub const GUARD_HANDLER: &str = "fail when the exception does not come";
pub const GUARD_CALLBACK: &str = "fail unless it is called";
pub const MOVE_OUT: &str = "move the assertions out from behind the line that raises";
pub const LET_THROUGH: &str = "let the failure past the handler";
pub const DROP_RETURN: &str = "remove the stray `return`";

/// Why a loop with this variable over this collection fails its test.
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

/// The reason for a skip where a whole test is under this condition.
pub fn needs(condition: &str) -> String {
    format!("needs {condition}")
}

/// The reason for a skip: the conditions that lead to it, outermost first, joined by the
/// language's `and`. One that holds its `or` gets brackets, and a lone denial says what is needed.
pub fn skip_reason(conditions: &[String], [not, and, or]: [&str; 3]) -> String {
    let is_plain = |it: &&str| !it.contains([' ', '"', '\'']) && !it.starts_with('(');
    let bracketed = |it: &String| if it.contains(or) { format!("({it})") } else { it.clone() };
    match conditions {
        [only] => only.strip_prefix(not).filter(is_plain).map_or_else(|| only.clone(), needs),
        several => several.iter().map(bracketed).collect::<Vec<_>>().join(and),
    }
}
