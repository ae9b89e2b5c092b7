//! Formats numbers and a project's text for messages.

mod ci_commands;
mod control_codes;

use std::borrow::Cow;

use itertools::Itertools;

pub use ci_commands::{log_safe, log_safe_json, log_safe_patch, log_safe_xml};
use control_codes::is_line_break;
pub use control_codes::without_colour;

/// Makes a project's text safe to print, so that it cannot control a terminal or a CI runner.
pub fn printable(text: &str) -> Cow<'_, str> {
    match legible(text) {
        Cow::Borrowed(text) => log_safe(text),
        Cow::Owned(text) => log_safe(&text).into_owned().into(),
    }
}

/// Like `printable`, but also escapes line breaks, so that the text cannot start a new line.
pub fn one_line(text: &str) -> String {
    log_safe(&legible_line(text)).into_owned()
}

/// Drops colour codes, and escapes other control characters. It leaves CI commands alone, so use it
/// only for output that escapes those in its own way.
pub fn legible(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| (c.is_control() || is_line_break(c)) && c != '\n' && c != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    without_colour(text).replace("\r\n", "\n").chars().map(spell).collect::<String>().into()
}

/// Like `legible`, but also escapes line breaks.
pub fn legible_line(text: &str) -> String {
    legible(text).replace('\n', "\\n")
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lists the first `most` names, as in "a, b, and 3 more".
pub fn some_of<S: AsRef<str>>(names: &[S], most: usize) -> String {
    let more = (names.len() > most).then(|| format!("and {} more", names.len() - most));
    names.iter().take(most).map(AsRef::as_ref).chain(more.as_deref()).join(", ")
}

#[cfg(test)]
mod tests;
