//! Recognises the colour codes and line breaks in a text.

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

/// Given the text after an ESC, skips the rest of the sequence if it is one that styles text.
fn after_sequence(text: &str) -> Option<&str> {
    if let Some(parameters) = text.strip_prefix('[') {
        // The final byte is optional, because a message may be truncated in mid-sequence.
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
pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
