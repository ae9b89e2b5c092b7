//! A parsed file, in which the repairs find their places.

use std::cell::OnceCell;

use greenrot_core::model::Span;
use greenrot_repair::names::Names;
use greenrot_repair::{FileContext, refusal};

use super::place::Place;
use crate::ast::tonel::{self, Outline};
use crate::ast::{Body, SyntaxError, parse_body};

pub struct TonelFile<'a> {
    pub context: FileContext<'a>,
    pub outline: Outline,
    pub names: Names<'a>,
    /// Each method's body, parsed on first use.
    bodies: Vec<OnceCell<Result<Body, String>>>,
}

impl<'a> TonelFile<'a> {
    pub fn parse(context: FileContext<'a>) -> Result<Self, String> {
        let outline = tonel::parse(context.text.0).map_err(|it| describe(&it, context.text.0))?;
        let bodies = vec![OnceCell::new(); outline.methods.len()];
        Ok(Self { context, outline, names: Names::new(context.text), bodies })
    }

    /// The index and body of the method that holds this offset.
    pub fn method(&self, offset: u32) -> Result<(usize, &Body), String> {
        let index = method_at(&self.outline, offset).ok_or("it is in no method")?;
        let (text, span) = (self.context.text.0, self.outline.methods[index].body);
        let parse = || parse_body(text, span).map_err(|error| describe(&error, text));
        Ok((index, self.bodies[index].get_or_init(parse).as_ref()?))
    }

    /// The innermost expression that holds the span.
    pub fn at(&self, span: Span) -> Result<Place<'_>, String> {
        let (index, body) = self.method(span.start)?;
        let place = Place::find(self.context, &self.outline, index, body, span);
        place.ok_or("the test's own method never ran, and no edit to it can change that".into())
    }
}

pub fn method_at(outline: &Outline, offset: u32) -> Option<usize> {
    let index = outline.methods.partition_point(|method| method.span.end <= offset);
    outline.methods.get(index).is_some_and(|it| it.span.start <= offset).then_some(index)
}

pub fn describe(error: &SyntaxError, text: &str) -> String {
    refusal::does_not_parse(error.describe(text))
}
