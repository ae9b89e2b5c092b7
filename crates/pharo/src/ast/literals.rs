//! Scans literals. For most of them, only where they end matters.

use greenrot_core::model::Span;

use super::scanner::{Scanner, continues_name, is_binary, starts_name, starts_with_digit};
use super::{ExprKind, Parsed};

impl Scanner<'_> {
    /// Reads the literal that comes next, if one does.
    pub fn literal(&mut self) -> Parsed<Option<ExprKind>> {
        match self.peek() {
            Some('\'') => self.string()?,
            Some('$') => self.character()?,
            Some('#') => return self.after_hash().map(Some),
            _ if starts_with_digit(unsigned(self.rest())) => self.number(),
            _ => return Ok(None),
        }
        Ok(Some(ExprKind::Literal))
    }

    /// Reads data up to and including `end`: the inside of a literal array or of a pragma.
    pub fn data_until(&mut self, end: &str) -> Parsed<()> {
        self.nested(|this| {
            while !this.take(end) {
                if this.literal()?.is_some() {
                    continue;
                }
                match this.peek() {
                    None | Some('"') => return this.expected(&format!("`{end}`")),
                    Some('(') => {
                        this.advance(1);
                        this.data_until(")")?;
                    }
                    Some(c) if starts_name(c) => _ = this.advance_while(continues_name),
                    Some(c) => _ = this.advance(c.len_utf8()),
                }
            }
            Ok(())
        })
    }

    pub fn string(&mut self) -> Parsed<()> {
        while let Some(inside) = self.rest().strip_prefix('\'') {
            match inside.find('\'') {
                Some(length) => self.advance(length + 2),
                None => return self.error("this string never ends"),
            };
        }
        Ok(())
    }

    pub fn character(&mut self) -> Parsed<()> {
        match self.rest().chars().nth(1) {
            Some(c) => self.advance(1 + c.len_utf8()),
            None => return self.error("`$` has no character after it"),
        };
        Ok(())
    }

    fn after_hash(&mut self) -> Parsed<ExprKind> {
        self.advance_while(|c| c == '#');
        // Pharo 8 allows whitespace after the `#`.
        let first = self.peek();
        let start = self.at;
        let inside = |this: &Self| this.text_of(Span::new(start + 1, this.at - 1)).to_owned();
        let name = match first {
            Some('\'') => return self.string().map(|()| ExprKind::Symbol(inside(self))),
            Some('(') => {
                self.advance(1);
                return self.data_until(")").map(|()| ExprKind::Array(inside(self)));
            }
            Some('[') => return self.data_until("]").map(|()| ExprKind::Literal),
            Some(c) if is_binary(c) => self.advance_while(is_binary),
            Some(c) if starts_name(c) => self.advance_while(|c| continues_name(c) || c == ':'),
            _ => return self.expected("a symbol or an array after `#`"),
        };
        Ok(ExprKind::Symbol(self.text_of(name).to_owned()))
    }

    fn number(&mut self) {
        self.advance(usize::from(self.rest().starts_with('-')));
        let whole = self.advance_while(|c| c.is_ascii_digit() || c == '_');
        let stated = self.text_of(whole).parse().ok().filter(|radix| (2..=36).contains(radix));
        let radix = stated.filter(|radix| self.digits_after(&["r-", "r"], *radix)).unwrap_or(10);
        self.digits_after(&["."], radix);
        if self.digits_after(&["e-", "e", "d-", "d", "q-", "q"], 10)
            || self.digits_after(&["s"], 10)
        {
            return;
        }
        if self.rest().strip_prefix('s').is_some_and(|after| !after.starts_with(continues_name)) {
            self.advance(1);
        }
    }

    /// Reads one of the `marks` (such as `e-`) and its digits, or nothing if no digit follows.
    fn digits_after(&mut self, marks: &[&str], radix: u32) -> bool {
        let rest = self.rest();
        let has_digit = |after: &str| after.starts_with(|c: char| c.is_digit(radix));
        let Some(mark) = marks.iter().find(|mark| rest.strip_prefix(**mark).is_some_and(has_digit))
        else {
            return false;
        };
        self.advance(mark.len());
        self.advance_while(|c| c.is_digit(radix) || c == '_');
        true
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix('-').unwrap_or(text)
}

/// The text as a string literal.
pub fn quoted(text: impl AsRef<str>) -> String {
    format!("'{}'", text.as_ref().replace('\'', "''"))
}
