//! As much of STON, Pharo's object notation, as Tonel's headers use.

use super::Parsed;
use super::scanner::{Scanner, continues_name};

/// A STON map's entries as text. A list becomes its items joined by spaces, and a map is dropped.
pub type Entries = Vec<(String, String)>;

impl Scanner<'_> {
    pub fn ston_map(&mut self) -> Parsed<Entries> {
        let mut entries = Vec::new();
        self.expect("{")?;
        self.ston_items("}", |this| {
            let key = this.ston_value()?;
            this.expect(":")?;
            entries.extend(key.zip(this.ston_value()?));
            Ok(())
        })?;
        Ok(entries)
    }

    fn ston_items(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while !self.take(end) {
            self.nested(&mut item)?;
            if !self.take(",") {
                return self.expect(end);
            }
        }
        Ok(())
    }

    /// Reads any value, and returns its text unless it is a map.
    fn ston_value(&mut self) -> Parsed<Option<String>> {
        self.take("#");
        match self.peek() {
            Some('\'') => self.ston_string().map(Some),
            Some('{') => self.ston_map().map(|_| None),
            Some('[') => {
                self.advance(1);
                let mut items = Vec::new();
                self.ston_items("]", |this| this.ston_value().map(|item| items.extend(item)))?;
                Ok(Some(items.join(" ")))
            }
            _ => {
                let word = self.advance_while(|c| continues_name(c) || "-./+".contains(c));
                match self.peek() {
                    _ if word.start == word.end => self.expected("a value"),
                    // The word was a class name, as in `Point [ 1, 2 ]`.
                    Some('[' | '{') => self.nested(Self::ston_value),
                    _ => Ok(Some(self.text_of(word).to_owned())),
                }
            }
        }
    }

    fn ston_string(&mut self) -> Parsed<String> {
        let mut value = String::new();
        let mut characters = self.rest()[1..].chars();
        while let Some(c) = characters.next() {
            match c {
                '\'' => {
                    self.advance(self.rest().len() - characters.as_str().len());
                    return Ok(value);
                }
                '\\' => value.extend(unescape(&mut characters)),
                _ => value.push(c),
            }
        }
        self.error("this string never ends")
    }
}

fn unescape(characters: &mut std::str::Chars) -> Option<char> {
    Some(match characters.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => {
            let digits: String = characters.take(4).collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
        }
        other => other,
    })
}
