//! Structured strings, built from the characters and words that the code compares against.

use fastrand::Rng;

use super::random::{chance, pick};

const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
const QUOTES: [&str; 3] = ["\"", "'", "`"];
const DEEPEST: usize = 3;
/// Strings that often break number parsing: signs, leading zeros and the limits of each type.
const NUMERALS: [&str; 14] = [
    "0",
    "-0",
    "01",
    "-1",
    "+1",
    "1.5",
    "-0.0",
    "1e3",
    "2147483647",
    "2147483648",
    "-2147483649",
    "9223372036854775807",
    "9223372036854775808",
    "-9223372036854775808",
];

#[derive(Default, Clone)]
pub struct Grammar {
    brackets: Vec<(&'static str, &'static str)>,
    quotes: Vec<&'static str>,
    /// Punctuation other than brackets and quotes.
    marks: Vec<String>,
    words: Vec<String>,
}

impl Grammar {
    /// Returns `None` if the tokens include no punctuation.
    pub fn of(tokens: &[String], texts: &[String]) -> Option<Self> {
        let has = |token: &str| tokens.iter().any(|it| it == token);
        let mut grammar = Self::default();
        grammar.brackets.extend(BRACKETS.iter().filter(|(open, close)| has(open) || has(close)));
        grammar.quotes.extend(QUOTES.iter().filter(|quote| has(quote)));
        let is_paired = |token: &str| {
            QUOTES.contains(&token) || BRACKETS.iter().any(|it| it.0 == token || it.1 == token)
        };
        for token in tokens.iter().filter(|token| !is_paired(token)) {
            let is_word = token.contains(char::is_alphanumeric);
            if is_word { &mut grammar.words } else { &mut grammar.marks }.push(token.clone());
        }
        let is_keyword = |text: &&String| {
            (2..=10).contains(&text.len()) && text.chars().all(char::is_alphabetic)
        };
        grammar.words.extend(texts.iter().filter(is_keyword).cloned());
        (grammar.brackets.len() + grammar.quotes.len() + grammar.marks.len() > 0).then_some(grammar)
    }

    /// The same punctuation around other words, for a class that gets its input already tokenized.
    pub fn with_words(&self, tokens: &[String], texts: &[String]) -> Option<Self> {
        let words: Vec<_> = tokens.iter().chain(texts).filter(|it| is_name(it)).cloned().collect();
        (!words.is_empty()).then(|| Self { words, ..self.clone() })
    }

    fn is_markup(&self) -> bool {
        self.brackets.contains(&("<", ">")) && self.marks.iter().any(|it| it.contains('/'))
    }

    /// One opening, closing or empty tag, if the code reads markup.
    pub fn tag(&self, rng: &mut Rng) -> Option<String> {
        let name = self.is_markup().then(|| self.word(rng))?;
        Some(match rng.u8(..8) {
            0..2 => format!("</{name}>"),
            2 => format!("<{name}/>"),
            3 => format!("<{name} {}=\"{}\">", self.word(rng), self.word(rng)),
            _ => format!("<{name}>"),
        })
    }

    fn markup(&self, rng: &mut Rng, depth: usize, out: &mut String) {
        for _ in 0..rng.usize(1..=2) {
            match rng.u8(..if depth < DEEPEST { 6 } else { 3 }) {
                0 => out.push_str(["a", "b c", " "][rng.usize(..3)]),
                1..3 => out.extend(self.tag(rng)),
                _ => {
                    let name = self.word(rng);
                    out.push_str(&format!("<{name}>"));
                    self.markup(rng, depth + 1, out);
                    out.push_str(&format!("</{name}>"));
                }
            }
        }
    }

    fn word(&self, rng: &mut Rng) -> &str {
        pick(rng, &self.words).map_or("a", String::as_str)
    }

    pub fn text(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        match rng.u8(..4) {
            1..3 if self.is_markup() => self.markup(rng, 0, &mut text),
            0 => self.list(rng, 1, &mut text),
            _ => self.item(rng, 0, &mut text),
        }
        text
    }

    fn item(&self, rng: &mut Rng, depth: usize, out: &mut String) {
        let nests = depth < DEEPEST && chance(rng, if depth == 0 { 0.65 } else { 0.2 });
        if let Some((open, close)) = pick(rng, &self.brackets).filter(|_| nests) {
            out.push_str(open);
            self.list(rng, depth + 1, out);
            return out.push_str(close);
        }
        let quote = pick(rng, &self.quotes).filter(|_| chance(rng, 0.35)).unwrap_or(&"");
        out.push_str(quote);
        if chance(rng, 0.15) {
            out.push_str(self.mark(rng));
        }
        match rng.u8(..10) {
            0..3 => out.push_str(self.word(rng)),
            3..6 => out.push_str(numeral(rng)),
            6..8 => out.push_str(&rng.u8(..20).to_string()),
            _ => out.extend((0..rng.usize(1..4)).map(|_| rng.lowercase())),
        }
        out.push_str(quote);
    }

    /// Writes items with one separator, or with two alternating ones as in `a=1,b=2`.
    fn list(&self, rng: &mut Rng, depth: usize, out: &mut String) {
        let first = self.mark(rng);
        let marks = [first, if rng.bool() { first } else { self.mark(rng) }];
        for index in 0..[0, 1, 1, 2, 2, 2, 3, 4][rng.usize(..8)] {
            if index > 0 {
                out.push_str(marks[index % 2]);
            }
            self.item(rng, depth, out);
        }
    }

    fn mark(&self, rng: &mut Rng) -> &str {
        pick(rng, &self.marks).map_or("", String::as_str)
    }
}

fn is_name(text: &str) -> bool {
    (1..=12).contains(&text.len()) && text.chars().all(|it| it.is_ascii_alphanumeric())
}

pub fn numeral(rng: &mut Rng) -> &'static str {
    NUMERALS[rng.usize(..NUMERALS.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_always_balance_and_no_other_punctuation_is_made_up() {
        let grammar = Grammar::of(&["(", ";", "let"].map(String::from), &[]).unwrap();
        let mut rng = Rng::with_seed(1);
        let texts: Vec<_> = (0..2000).map(|_| grammar.text(&mut rng)).collect();
        for text in &texts {
            assert_eq!(text.matches('(').count(), text.matches(')').count(), "{text}");
            assert!(text.chars().all(|it| it.is_alphanumeric() || "();+-.".contains(it)), "{text}");
        }
        assert!(texts.iter().any(|text| text.starts_with("(let;(")));
        assert!(Grammar::of(&["let".to_owned()], &[]).is_none());
    }

    #[test]
    fn markup_takes_its_tags_from_the_class_under_test() {
        let lexer = Grammar::of(&["<", "/", "doctype"].map(String::from), &[]).unwrap();
        let grammar = lexer.with_words(&["td".to_owned()], &["not a name".to_owned()]).unwrap();
        let mut rng = Rng::with_seed(1);
        let texts: Vec<_> = (0..500).map(|_| grammar.text(&mut rng)).collect();
        assert!(texts.contains(&"<td>a</td>".to_owned()));
        assert!(texts.iter().all(|text| !text.contains("doctype") && !text.contains("name")));
    }
}
