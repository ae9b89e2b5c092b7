//! Edits to Tonel files, for `greenrot fix`.

mod guards;
mod lineage;
mod place;
mod skips;
#[cfg(test)]
mod tests;
mod wake;

use super::script::string as quoted;
use super::syntax::tonel;
use super::syntax::{SyntaxError, parse_body};
use crate::mend::{Edit, Fixer, Mend, Mender, Names, Outline, Subject, Text, obstacle};
use crate::model::Span;
use crate::verdict::{Finding, Reason};
pub use lineage::older_versions;
use place::Place;

pub struct PharoFixer;

impl Fixer for PharoFixer {
    fn open<'a>(&self, subject: Subject<'a>) -> Result<Box<dyn Mender + 'a>, String> {
        let outline =
            tonel::parse(subject.text.0).map_err(|error| describe(&error, subject.text.0))?;
        Ok(Box::new(TonelFile { subject, outline, names: Names::new(subject.text) }))
    }

    fn outline(&self, text: &str) -> Result<Outline, String> {
        let outline = tonel::parse(text).map_err(|error| describe(&error, text))?;
        for method in &outline.methods {
            parse_body(text, method.body).map_err(|error| describe(&error, text))?;
        }
        let first = outline.methods.first().map_or(u32::MAX, |method| method.span.start);
        let is_in_a_body = |comment: &Span| {
            method_at(&outline, comment.start)
                .is_some_and(|it| outline.methods[it].body.contains(*comment))
        };
        if outline.comments.iter().any(|it| it.start > first && !is_in_a_body(it)) {
            return Err("a comment stands outside the methods, where Tonel allows none".to_owned());
        }
        Ok(Outline::default())
    }

    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit> {
        guards::declare(text, &std::mem::take(imports))
    }

    fn comment(&self, words: &str) -> String {
        format!("\"{}\"", words.replace('"', "\"\""))
    }
}

struct TonelFile<'a> {
    subject: Subject<'a>,
    outline: tonel::Outline,
    names: Names<'a>,
}

impl Mender for TonelFile<'_> {
    fn mend(&mut self, finding: &Finding) -> Mend {
        let Self { subject, outline, names } = self;
        let (span, text) = (finding.at.span, subject.text.0);
        let index = method_at(outline, span.start).ok_or(obstacle::IN_NO_METHOD)?;
        if finding.reason == Reason::Shadowed {
            return wake::rename(*subject, &outline.methods[index], names);
        }
        let body =
            parse_body(text, outline.methods[index].body).map_err(|it| describe(&it, text))?;
        let place = Place::find(*subject, outline, index, &body, span);
        let place =
            place.ok_or("the test's own method never ran, and no edit to it can change that")?;
        match finding.reason {
            Reason::ConstantFalse => skips::use_fail(&place),
            Reason::EarlyReturn => skips::skip_instead_of_return(&place),
            Reason::Environment => skips::skip_in_the_other_branch(&place),
            Reason::EmptyLoop => guards::guard_loop(&place, span, names),
            Reason::NeverCalled => guards::guard_block(&place, names),
            Reason::NoException => guards::guard_handler(&place, span, names),
            Reason::AfterException => wake::move_out(&place, finding),
            Reason::Caught | Reason::OtherThread => wake::let_through(&place, finding),
            _ => Err("greenrot has no edit for it in Pharo".to_owned()),
        }
    }

    /// Tonel has no room for a comment above a method, so one about a method goes inside it.
    fn comment_place(&self, offset: usize) -> usize {
        let Text(source) = self.subject.text;
        let holds = |span: Span| span.range().contains(&offset);
        let Some(index) = method_at(&self.outline, offset as u32) else { return offset };
        let method = &self.outline.methods[index];
        let body = parse_body(source, method.body).unwrap_or_default();
        let mut statements: Vec<Span> = body.statements.iter().map(|it| it.span).collect();
        body.visit(&mut |expr| {
            let inner = expr.block().into_iter().flat_map(|block| &block.body.statements);
            statements.extend(inner.map(|statement| statement.span));
        });
        statements.retain(|span| self.subject.text.starts_line(span.start as usize));
        let around = statements.iter().filter(|span| holds(**span)).map(|span| span.start).max();
        let first = statements.iter().map(|span| span.start).min();
        around.or(first).unwrap_or(method.body.end) as usize
    }
}

fn method_at(outline: &tonel::Outline, offset: u32) -> Option<usize> {
    let index = outline.methods.partition_point(|method| method.span.end <= offset);
    outline.methods.get(index).is_some_and(|it| it.span.start <= offset).then_some(index)
}

fn describe(error: &SyntaxError, text: &str) -> String {
    obstacle::does_not_parse(error.describe(text))
}
