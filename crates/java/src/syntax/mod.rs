//! The edits that `greenrot fix` makes to Java tests.

mod callbacks;
mod expected;
mod fails;
mod flawed;
mod handlers;
mod idiom;
mod imports;
mod loops;
mod lost;
mod raising;
mod rewrites;
mod skips;
mod structure;
mod tree;
mod unit;

use anyhow::Result;
use greenrot_core::model::{Obstacle, Span};
use greenrot_core::verdict::{Finding, Reason};
use greenrot_repair::{
    Edit, FileContext, Flag, Flagged, Language, Outline, ParsedFile, Proposal, Repair, Rewrite,
    Spelling, Syntax, Terms, messages,
};

use crate::Java;
use unit::{Unit, ensure_in_block};

impl Language for Java {}

impl Syntax for Java {
    fn parse<'a>(&self, context: FileContext<'a>) -> Result<Box<dyn ParsedFile + 'a>, String> {
        Ok(Box::new(Unit::parse(context)?))
    }

    fn outline(&self, text: &str) -> Result<Outline, String> {
        imports::outline(text)
    }

    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit> {
        imports.pop().and_then(|import| imports::add(text, import)).into_iter().collect()
    }

    fn comment(&self, words: &str) -> String {
        format!("// {words}")
    }

    fn terms(&self) -> Terms {
        Terms {
            raises: ["throws", "throwing", "thrown"],
            function: "method",
            guard_callback: messages::GUARD_CALLBACK,
            not: Some("!"),
            and: " && ",
            or: "||",
        }
    }
}

impl ParsedFile for Unit<'_> {}

impl Spelling for Unit<'_> {
    fn use_fail(&self, finding: &Finding) -> Proposal {
        fails::use_fail(self, self.at(finding.at.span)?)
    }

    fn skip(&self, exit: Span, reason: &str) -> Proposal {
        skips::skip(self, self.at(exit)?, reason)
    }

    fn skip_otherwise(&self, choice: Span, reason: &str) -> Proposal {
        skips::skip_otherwise(self, self.at(choice)?, reason)
    }

    fn delete(&self, statement: Span) -> Result<Edit, String> {
        let own = statement.range();
        ensure_in_block(self.at(statement)?)?;
        let has_its_lines = self.text.starts_line(own.start) && self.ends_line(own.end);
        Ok(Edit::delete(if has_its_lines { self.text.lines_to_drop(own) } else { own }))
    }

    fn assert_has_items(&self, at: Span) -> Proposal {
        loops::assert_has_items(self, self.at(at)?)
            .ok_or("nothing shows whether it has items".into())
    }

    fn flag(&self, flag: &Flag) -> Proposal {
        match &flag.set_in {
            Flagged::Loop(at) => loops::flag(self, self.at(*at)?, flag),
            Flagged::Handlers(all) => handlers::flag(self, all, flag),
            Flagged::Callback(at) => callbacks::flag(self, self.at(*at)?, flag),
        }
    }

    fn fail_after_body(&self, handler: Span, message: &str) -> Proposal {
        handlers::fail_after_body(self, self.at(handler)?, message)
    }

    fn move_after(&self, runs: &[Vec<Span>], catcher: Span, summary: &str) -> Proposal {
        raising::move_after(self, &self.all_at(&runs.concat()), self.at(catcher)?, summary)
    }

    fn let_past(&self, finding: &Finding, _: Span, handler: Span) -> Proposal {
        handlers::let_past(self, self.at(finding.at.span)?, self.at(handler)?)
    }

    fn move_fail_out(&self, fail: Span) -> Proposal {
        handlers::move_fail_out(self, self.at(fail)?)
    }

    fn raise_at_end(&self, finding: &Finding, first: Span, last: Span) -> Proposal {
        handlers::throw_at_end(self, self.at(finding.at.span)?, self.at(first)?, self.at(last)?)
    }

    fn expect_exception(&self, raising: Span, finding: &Finding) -> Option<Proposal> {
        expected::expect_exception(self, self.at(raising).ok()?, finding)
    }

    fn intended_assertion(&self, finding: &Finding) -> Proposal {
        match finding.reason {
            Reason::AlwaysTrue => flawed::always_true(self, self.at(finding.at.span)?),
            Reason::Unfinished => flawed::unfinished(self, self.at(finding.at.span)?),
            _ => flawed::disabled(self, finding),
        }
    }

    fn rewrite(&self, rewrite: Rewrite, check: Span, subject: Span) -> Option<Repair> {
        rewrites::rewrite(self, rewrite, self.at(check).ok()?, self.at(subject).ok()?)
    }

    fn remove_obstacle(&self, name: Span, obstacle: Obstacle) -> Option<Proposal> {
        lost::remove_obstacle(self, self.at(name).ok()?, obstacle).map(Ok)
    }
}
