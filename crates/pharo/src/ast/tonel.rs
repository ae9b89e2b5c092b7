//! The outline of a Tonel file, in any mix of the format's versions 1 to 3.
//!
//! Method bodies are only delimited here, so a syntax error in one does not affect the others.

use greenrot_core::model::Span;

use super::Parsed;
use super::scanner::Scanner;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Class,
    Trait,
    Extension,
    Package,
}

#[derive(Debug, Clone)]
pub struct Outline {
    pub kind: Kind,
    pub name: String,
    pub superclass: Option<String>,
    /// The trait composition, as a Smalltalk expression.
    pub traits: Option<String>,
    pub class_traits: Option<String>,
    /// The instance variables, with spaces between them.
    pub variables: String,
    pub methods: Vec<Method>,
    pub comments: Vec<Span>,
}

#[derive(Debug, Clone)]
pub struct Method {
    /// The span runs from the method's category to its closing bracket.
    pub span: Span,
    pub class_side: bool,
    pub selector: String,
    /// The selector's keywords with the parameters between them.
    pub pattern: Span,
    /// The span between the method's brackets.
    pub body: Span,
}

pub fn parse(text: &str) -> Parsed<Outline> {
    let mut scanner = Scanner::new(text, 0..text.len());
    let kinds = [
        ("Class", Kind::Class),
        ("Trait", Kind::Trait),
        ("Extension", Kind::Extension),
        ("Package", Kind::Package),
    ];
    let Some((_, kind)) = kinds.into_iter().find(|(word, _)| scanner.take(word)) else {
        return scanner.expected("`Class`, `Trait` or `Extension`");
    };
    let entries = scanner.ston_map()?;
    let value = |key: &str| entries.iter().find(|it| it.0 == key).map(|it| it.1.clone());
    let Some(name) = value("name") else {
        return scanner.error("the definition has no `#name`");
    };
    let mut methods = Vec::new();
    while scanner.peek().is_some() {
        methods.push(scanner.method()?);
    }
    Ok(Outline {
        kind,
        name,
        superclass: value("superclass"),
        traits: value("traits"),
        class_traits: value("classTraits"),
        variables: value("instVars").unwrap_or_default(),
        methods,
        comments: scanner.comments,
    })
}

impl Scanner<'_> {
    fn method(&mut self) -> Parsed<Method> {
        let start = self.at;
        if self.peek() == Some('{') {
            self.ston_map()?;
        }
        self.expect_name()?;
        let class_side = self.take("classSide") || self.take("classTrait") || self.take("class");
        self.expect(">>")?;
        self.peek();
        let pattern_start = self.at;
        let selector = self.pattern()?;
        let pattern = self.since(pattern_start);
        self.expect("[")?;
        let body = self.bracketed()?;
        Ok(Method { span: self.since(start), class_side, selector, pattern, body })
    }

    fn pattern(&mut self) -> Parsed<String> {
        if let Some(name) = self.name() {
            return Ok(self.text_of(name).to_owned());
        }
        if let Some(operator) = self.operator() {
            return self.expect_name().map(|_| self.text_of(operator).to_owned());
        }
        let mut selector = String::new();
        while let Some(keyword) = self.keyword() {
            selector += self.text_of(keyword);
            self.expect_name()?;
        }
        if selector.is_empty() { self.expected("a selector") } else { Ok(selector) }
    }

    /// Skips past the `]` that matches the `[` just read, and returns the span between them.
    fn bracketed(&mut self) -> Parsed<Span> {
        let start = self.at;
        let mut open = 1_usize;
        loop {
            self.advance_while(|c| !matches!(c, '[' | ']' | '\'' | '"' | '$' | '#'));
            match self.peek() {
                Some('\'') => self.string()?,
                Some('$') => self.character()?,
                Some('#') if self.take("#(") => self.data_until(")")?,
                None | Some('"') => {
                    self.at = start;
                    return self.error("this method never ends");
                }
                Some(c) => {
                    self.advance(c.len_utf8());
                    open = open + usize::from(c == '[') - usize::from(c == ']');
                    if open == 0 {
                        return Ok(Span::new(start, self.at - 1));
                    }
                }
            }
        }
    }
}
