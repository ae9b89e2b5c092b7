//! Edits to Tonel files, for `greenrot fix`.

mod guards;
mod place;
mod skips;
mod structure;
mod tonel_file;
mod wake;

use greenrot_core::model::Span;
use greenrot_core::verdict::Finding;
use greenrot_repair::{
    Edit, FileContext, Flag, Language, Outline, ParsedFile, Proposal, Repair, Rewrite, Spelling,
    Syntax, Terms,
};

use crate::Pharo;
use crate::ast::{parse_body, tonel};
use tonel_file::{TonelFile, describe, method_at};

impl Language for Pharo {}

impl Syntax for Pharo {
    fn parse<'a>(&self, context: FileContext<'a>) -> Result<Box<dyn ParsedFile + 'a>, String> {
        Ok(Box::new(TonelFile::parse(context)?))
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

    fn terms(&self) -> Terms {
        Terms {
            raises: ["raises", "raising", "raised"],
            function: "method",
            guard_callback: "fail unless the block runs",
            not: None,
            and: " and ",
            or: " or: ",
        }
    }
}

impl ParsedFile for TonelFile<'_> {}

impl Spelling for TonelFile<'_> {
    fn use_fail(&self, finding: &Finding) -> Proposal {
        skips::use_fail(&self.at(finding.at.span)?)
    }

    fn skip(&self, exit: Span, reason: &str) -> Proposal {
        skips::skip(&self.at(exit)?, reason)
    }

    fn skip_otherwise(&self, choice: Span, reason: &str) -> Proposal {
        skips::skip_otherwise(&self.at(choice)?, reason)
    }

    fn delete(&self, statement: Span) -> Result<Edit, String> {
        skips::delete(&self.at(statement)?)
    }

    fn assert_has_items(&self, at: Span) -> Proposal {
        guards::above(&self.at(at)?).ok_or("nothing shows whether it has items".into())
    }

    fn flag(&self, flag: &Flag) -> Proposal {
        guards::flag(self, flag)
    }

    fn fail_after_body(&self, handler: Span, message: &str) -> Proposal {
        guards::fail_after_body(&self.at(handler)?, message)
    }

    fn move_after(&self, runs: &[Vec<Span>], catcher: Span, summary: &str) -> Proposal {
        let moved = runs.concat();
        wake::move_after(&self.at(moved[0])?, moved.len(), &self.at(catcher)?, summary)
    }

    fn let_past(&self, _: &Finding, statement: Span, _: Span) -> Proposal {
        wake::let_past(&self.at(statement)?)
    }

    fn raise_at_end(&self, _: &Finding, _: Span, _: Span) -> Proposal {
        Err("the failure has to be handed to the test's own process".into())
    }

    fn start(&self, finding: &Finding) -> Option<Proposal> {
        self.at(finding.at.span).map_or_else(|why| Some(Err(why)), |place| wake::evaluate(&place))
    }

    fn rewrite(&self, rewrite: Rewrite, check: Span, _: Span) -> Option<Repair> {
        wake::assert_comparison(
            &self.at(check).ok().filter(|_| rewrite == Rewrite::AssertCondition)?,
        )
    }

    fn rename(&self, name: Span) -> Proposal {
        let index = method_at(&self.outline, name.start).ok_or("it is no method")?;
        wake::rename(self.context, &self.outline.methods[index], &self.names)
    }
}

#[cfg(test)]
mod tests;
