//! Reads tokens from source text.

use greenrot_core::model::Span;

use super::{Parsed, SyntaxError};

/// The nesting limit, which keeps recursion from overflowing the stack. Real code is far below it.
pub const DEEPEST: u16 = 200;

pub fn too_deep() -> String {
    format!("the code is nested more than {DEEPEST} deep, greenrot's limit")
}

pub struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
    /// Where the last token ended.
    pub last_end: usize,
    /// The comments that have been skipped so far.
    pub comments: Vec<Span>,
    depth: u16,
}

pub fn is_binary(c: char) -> bool {
    "+-/\\*~<>=@,%|&?!·÷±×".contains(c)
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, range: std::ops::Range<usize>) -> Self {
        let (text, at) = (&text[..range.end], range.start);
        Self { text, at, last_end: at, comments: Vec::new(), depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.last_end)
    }

    pub fn text_of(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn error<T>(&self, what: impl Into<String>) -> Parsed<T> {
        Err(SyntaxError { at: self.at, what: what.into() })
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        match self.rest().chars().next() {
            Some(found) => self.error(format!("expected {what}, found `{}`", found.escape_debug())),
            None => self.error(format!("expected {what}, found the end")),
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST {
            return self.error(too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Skips whitespace and comments, and returns the next character. An unterminated comment is
    /// not skipped, so it shows up as an unexpected `"`.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest().trim_start_matches(|c: char| c.is_whitespace() || c == '\0');
            self.at = self.text.len() - rest.len();
            match rest.strip_prefix('"').and_then(|comment| comment.find('"')) {
                Some(length) => self.pass_comment(Span::new(self.at, self.at + length + 2)),
                None => return rest.chars().next(),
            }
        }
    }

    fn pass_comment(&mut self, span: Span) {
        self.at = span.end as usize;
        match self.comments.last_mut() {
            // `""` inside a comment is an escaped quote, so the comment goes on.
            Some(last) if last.end == span.start => last.end = span.end,
            _ => self.comments.push(span),
        }
    }

    pub fn advance(&mut self, bytes: usize) -> Span {
        self.at += bytes;
        self.last_end = self.at;
        Span::new(self.at - bytes, self.at)
    }

    pub fn advance_while(&mut self, test: impl Fn(char) -> bool) -> Span {
        let rest = self.rest();
        self.advance(rest.find(|c| !test(c)).unwrap_or(rest.len()))
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.peek();
        let found = self.rest().starts_with(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.take(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// The length of the name that comes next, and whether a keyword's colon follows it.
    fn next_name(&mut self) -> Option<(usize, bool)> {
        self.peek().filter(|c| starts_name(*c))?;
        let rest = self.rest();
        let after = rest.trim_start_matches(continues_name);
        Some((rest.len() - after.len(), after.starts_with(':') && !after.starts_with(":=")))
    }

    pub fn name(&mut self) -> Option<Span> {
        let (length, is_keyword) = self.next_name()?;
        (!is_keyword).then(|| self.advance(length))
    }

    pub fn expect_name(&mut self) -> Parsed<String> {
        match self.name() {
            Some(name) => Ok(self.text_of(name).to_owned()),
            None => self.expected("a name"),
        }
    }

    pub fn keyword(&mut self) -> Option<Span> {
        let (length, is_keyword) = self.next_name()?;
        is_keyword.then(|| self.advance(length + 1))
    }

    /// Reads a binary selector. A minus sign belongs to the number after it: `1@-2` sends `@`.
    pub fn operator(&mut self) -> Option<Span> {
        self.peek().filter(|c| is_binary(*c))?;
        let rest = self.rest();
        let after = rest.trim_start_matches(is_binary);
        let run = &rest[..rest.len() - after.len()];
        let signs = run.len() > 1 && run.ends_with('-') && starts_with_digit(after);
        Some(self.advance(run.len() - usize::from(signs)))
    }
}

pub fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
