//! What the repairs that several languages have are called, and the messages that they write.

pub const GUARD_LOOP: &str = "fail unless the loop runs";
pub const GUARD_HANDLER: &str = "fail when the exception does not come";
pub const GUARD_CALLBACK: &str = "fail unless it is called";
pub const MOVE_OUT: &str = "move the assertions out from behind the line that raises";
pub const LET_THROUGH: &str = "let the failure past the handler";

pub fn is_empty(collection: &str) -> String {
    format!("{collection} is empty")
}

pub fn never_held(condition: &str) -> String {
    format!("{condition} never held")
}

pub fn never_called(callback: &str) -> String {
    format!("{callback} was never called")
}

/// The reason for a skip where a whole test is under this condition.
pub fn needs(condition: &str) -> String {
    format!("needs {condition}")
}

/// The reason for a skip: the conditions that lead to it, outermost first, joined by the
/// language's `and`. One that holds its `or` gets brackets.
pub fn skip_reason(conditions: &[String], and: &str, or: &str) -> String {
    let bracketed = |it: &String| if it.contains(or) { format!("({it})") } else { it.clone() };
    match conditions {
        [] => "the test returns before its assertions".to_owned(),
        [only] => only.clone(),
        several => several.iter().map(bracketed).collect::<Vec<_>>().join(and),
    }
}
