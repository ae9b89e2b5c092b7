//! The edits that `greenrot fix` makes to Python tests.

mod callbacks;
mod fails;
mod flawed;
mod handlers;
mod idiom;
mod imports;
mod loops;
mod lost;
mod module;
mod place;
mod raising;
mod rewrites;
mod skips;
mod structure;

use anyhow::Result;
use greenrot_core::model::{Obstacle, Span};
use greenrot_core::verdict::{Finding, Reason};
use greenrot_repair::{
    Edit, FileContext, Flag, Flagged, Language, Outline, ParsedFile, Proposal, Repair, Rewrite,
    Spelling, Syntax, Terms, messages,
};

use crate::Python;
use module::Module;

impl Language for Python {}

impl Syntax for Python {
    fn parse<'a>(&self, context: FileContext<'a>) -> Result<Box<dyn ParsedFile + 'a>, String> {
        Ok(Box::new(Module::parse(context)?))
    }

    fn outline(&self, text: &str) -> Result<Outline, String> {
        imports::outline(text)
    }

    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit> {
        imports.pop().and_then(|import| imports::add(text, import)).into_iter().collect()
    }

    fn comment(&self, words: &str) -> String {
        format!("# {words}")
    }

    fn terms(&self) -> Terms {
        Terms {
            raises: ["raises", "raising", "raised"],
            function: "function",
            guard_callback: messages::GUARD_CALLBACK,
            not: Some("not "),
            and: " and ",
            or: " or ",
        }
    }
}

impl ParsedFile for Module<'_> {}

impl Spelling for Module<'_> {
    fn use_fail(&self, finding: &Finding) -> Proposal {
        fails::use_fail(&self.at(finding.at.span)?, finding)
    }

    fn skip(&self, exit: Span, reason: &str) -> Proposal {
        skips::skip(&self.at(exit)?, reason)
    }

    fn skip_otherwise(&self, choice: Span, reason: &str) -> Proposal {
        skips::skip_otherwise(&self.at(choice)?, reason)
    }

    fn delete(&self, statement: Span) -> Result<Edit, String> {
        let place = self.at(statement)?;
        match place.block() {
            [_] => Err("it is all that its block holds".into()),
            _ => Ok(self.remove(place.statement())?),
        }
    }

    fn assert_has_items(&self, at: Span) -> Proposal {
        loops::assert_has_items(&self.at(at)?, at)
    }

    fn flag(&self, flag: &Flag) -> Proposal {
        match flag.set_in {
            Flagged::Loop(at) => loops::flag(&self.at(at)?, flag),
            Flagged::Callback(at) => callbacks::flag(&self.at(at)?, at, flag),
            Flagged::Handlers(_) => Err("a `fail` in an `else` needs no flag".into()),
        }
    }

    fn fail_after_body(&self, handler: Span, message: &str) -> Proposal {
        handlers::fail_in_else(&self.at(handler)?, message)
    }

    fn move_after(&self, runs: &[Vec<Span>], catcher: Span, summary: &str) -> Proposal {
        raising::move_after(runs, &self.at(catcher)?, summary)
    }

    fn let_past(&self, finding: &Finding, statement: Span, handler: Span) -> Proposal {
        handlers::let_past(finding, &self.at(statement)?, handler)
    }

    fn move_fail_out(&self, fail: Span) -> Proposal {
        handlers::move_fail_to_else(&self.at(fail)?)
    }

    fn raise_at_end(&self, finding: &Finding, first: Span, last: Span) -> Proposal {
        handlers::raise_at_end(finding, &self.at(first)?, &self.at(last)?)
    }

    fn start(&self, finding: &Finding) -> Option<Proposal> {
        callbacks::start(&self.at(finding.at.span).ok()?, finding)
    }

    fn intended_assertion(&self, finding: &Finding) -> Proposal {
        match finding.reason {
            Reason::Disabled => Err("the command switches `assert` off; run it without -O".into()),
            _ => flawed::intended(&self.at(finding.at.span)?, finding),
        }
    }

    fn rewrite(&self, rewrite: Rewrite, check: Span, subject: Span) -> Option<Repair> {
        rewrites::rewrite(&self.at(check).ok()?, rewrite, subject)
    }

    fn rename(&self, name: Span) -> Proposal {
        lost::rename(&self.at(name)?)
    }

    fn remove_obstacle(&self, name: Span, obstacle: Obstacle) -> Option<Proposal> {
        lost::remove_obstacle(&self.at(name).ok()?, obstacle)
    }
}
