//! Putting numbers and users' text into messages.

mod ci_commands;

use std::borrow::Cow;

pub use ci_commands::{log_safe, log_safe_json, log_safe_patch, log_safe_xml};

/// Text from a project, made safe to print: it drives neither a terminal nor a CI runner.
pub fn printable(text: &str) -> Cow<'_, str> {
    match legible(text) {
        Cow::Borrowed(text) => log_safe(text),
        Cow::Owned(text) => log_safe(&text).into_owned().into(),
    }
}

/// The same with its line ends spelled out too, so that it cannot start a line of its own.
pub fn one_line(text: &str) -> String {
    log_safe(&legible_line(text)).into_owned()
}

/// Drops colour codes, and spells out the other control characters. CI commands stay, so this is
/// for output that escapes them in its own way.
pub fn legible(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| (c.is_control() || is_line_break(c)) && c != '\n' && c != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    without_colour(text).replace("\r\n", "\n").chars().map(spell).collect::<String>().into()
}

/// The same on one line.
pub fn legible_line(text: &str) -> String {
    legible(text).replace('\n', "\\n")
}

/// Drops the escape sequences of ECMA-48 that style text, and nothing else.
pub fn without_colour(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, sequence)) = rest.split_once('\x1b') {
        let after = after_sequence(sequence);
        out.extend([before, if after.is_some() { "" } else { "\x1b" }]);
        rest = after.unwrap_or(sequence);
    }
    out + rest
}

/// Takes what follows an escape character.
fn after_sequence(text: &str) -> Option<&str> {
    if let Some(parameters) = text.strip_prefix('[') {
        // A message may have been cut short in the middle of one.
        let last = parameters.trim_start_matches(|c| matches!(c, '0'..='?'));
        Some(last.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(last))
    } else if let Some(link) = text.strip_prefix("]8;") {
        let end = link.trim_start_matches(|c: char| !c.is_control());
        end.strip_prefix('\x07').or_else(|| end.strip_prefix("\x1b\\"))
    } else {
        // `tput sgr0` also resets the character set.
        text.strip_prefix("(B")
    }
}

/// Whether some reader of logs starts a new line after this character.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests;
