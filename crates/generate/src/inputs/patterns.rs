//! Strings that match the regular expressions in the code.

use fastrand::Rng;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::random::{chance, pick};

const MOST_OPTIONAL_REPEATS: u32 = 3;
/// Limits a sample's length, because nested counts such as `(a{999}){999}` multiply.
const LONGEST: usize = 1000;

pub struct Pattern(Hir);

impl Pattern {
    /// Returns `None` for plain text, and for unsupported syntax such as a look-ahead.
    pub fn of(source: &str) -> Option<Self> {
        let parsed = regex_syntax::parse(source).ok()?;
        let is_short = parsed.properties().minimum_len().is_some_and(|it| it <= LONGEST);
        let is_plain = source.chars().all(|it| !regex_syntax::is_meta_character(it));
        (is_short && !is_plain).then_some(Self(parsed))
    }

    pub fn sample(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        write(&self.0, rng, &mut text);
        text
    }
}

fn write(part: &Hir, rng: &mut Rng, out: &mut String) {
    match part.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(bytes) => out.push_str(&String::from_utf8_lossy(&bytes.0)),
        HirKind::Class(Class::Unicode(class)) => out.extend(member(class, rng)),
        HirKind::Class(Class::Bytes(class)) => {
            out.extend(class.to_unicode_class().and_then(|it| member(&it, rng)));
        }
        HirKind::Repetition(repeated) => {
            let optional = if out.len() < LONGEST { MOST_OPTIONAL_REPEATS } else { 0 };
            let most = repeated.max.unwrap_or(u32::MAX).min(repeated.min.saturating_add(optional));
            (0..rng.u32(repeated.min..=most)).for_each(|_| write(&repeated.sub, rng, out));
        }
        HirKind::Capture(group) => write(&group.sub, rng, out),
        HirKind::Concat(parts) => parts.iter().for_each(|it| write(it, rng, out)),
        HirKind::Alternation(parts) => write(&parts[rng.usize(..parts.len())], rng, out),
    }
}

/// Picks a character of the class, usually in ASCII, since Java's `\d` and `\w` match only ASCII.
fn member(class: &ClassUnicode, rng: &mut Rng) -> Option<char> {
    let mut printable = ClassUnicode::new([ClassUnicodeRange::new(' ', '~')]);
    printable.intersect(class);
    let is_printable = !printable.ranges().is_empty() && chance(rng, 0.95);
    let range = pick(rng, if is_printable { &printable } else { class }.ranges())?;
    Some(rng.char(range.start()..=range.end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_matches_its_pattern() {
        let mut rng = Rng::with_seed(1);
        for source in [r"^(\d{1,3}\.){3}\d+$", "&(#[xX]?[0-9a-f]+|[^&;]+);?", r"(?i)ab*\s.", "x$"] {
            let pattern = Pattern::of(source).unwrap();
            let whole = regex::Regex::new(&format!("^(?:{source})$")).unwrap();
            for text in (0..300).map(|_| pattern.sample(&mut rng)) {
                assert!(whole.is_match(&text), "{text:?} for {source}");
            }
        }
    }

    #[test]
    fn plain_text_unknown_syntax_and_huge_counts_are_passed_over() {
        for source in ["plain", "a(?=b)", "(", "((a{999}){999}){999}"] {
            assert!(Pattern::of(source).is_none(), "{source}");
        }
    }
}
