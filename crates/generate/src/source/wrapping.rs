//! Breaks long lines, and indents as the project does.

use crate::conventions::{Conventions, USUAL_INDENT};

const WIDTH: usize = 110;

pub fn laid_out(line: &str, conventions: &Conventions) -> Vec<String> {
    let code = line.trim_start();
    let level = (line.len() - code.len()) / USUAL_INDENT.len();
    let unit = conventions.indent.as_deref().unwrap_or(USUAL_INDENT);
    let parts = wrapped(code, WIDTH.saturating_sub(level * USUAL_INDENT.len()));
    let indent = |(index, part): (usize, &str)| unit.repeat(level + 2 * index.min(1)) + part;
    parts.into_iter().enumerate().map(indent).collect()
}

fn wrapped(mut code: &str, mut width: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    let is_statement = code.ends_with(';') && !code.starts_with("//");
    while let Some(at) = best_break(code, width).filter(|_| is_statement && code.len() > width) {
        width -= if parts.is_empty() { 2 * USUAL_INDENT.len() } else { 0 };
        parts.push(code[..at].trim_end());
        code = code[at..].trim_start();
    }
    parts.push(code);
    parts
}

/// The last of the outermost places that fit, or else the first place of all.
fn best_break(code: &str, width: usize) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped, mut places) = (0, None, false, Vec::new());
    for (at, character) in code.char_indices() {
        let (before, rest) = code.split_at(at);
        match (quote, character) {
            (Some(_), _) if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| open != character),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '{') => depth += 1,
            (None, ')' | '}') => depth -= 1,
            (None, ' ') if before.ends_with([',', '=']) => places.push((2 * depth, at)),
            (None, '.') if before.ends_with(')') && rest.len() > 24 => {
                places.push((2 * depth + 1, at))
            }
            (None, _) => {}
        }
    }
    let fitting = places.iter().filter(|it| (width / 5..=width).contains(&it.1));
    let best = fitting.min_by_key(|(depth, at)| (*depth, std::cmp::Reverse(*at)));
    best.or(places.first()).map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::source::text_literal;

    #[test]
    fn a_line_breaks_between_the_outermost_arguments() {
        let code = "assertEquals(sum(1, 2), total(3, 4));";
        assert_eq!(wrapped(code, 34), ["assertEquals(sum(1, 2),", "total(3, 4));"]);
        assert_eq!(wrapped(code, 40), [code]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_literal_is_broken(text in r#"[a, =().'"\\]{0,60}"#) {
            let literal = text_literal(&text);
            let code = format!("check('\\'', {literal}, '\"', {literal});");
            let parts = wrapped(&code, 30);
            prop_assert_eq!(parts.join(" "), code.as_str());
            prop_assert!(parts.join("\n").matches(&literal).count() >= 2);
        }
    }
}
