//! The edits that `greenrot fix` makes to Java tests.

mod callbacks;
mod expected;
mod fails;
mod flawed;
mod guards;
mod idiom;
mod imports;
mod loops;
mod lost;
mod narrowing;
mod raising;
mod skips;
mod swallowed;
mod tree;
mod unit;

use anyhow::Result;

use crate::mend::{Edit, Fixer, Mend, Mender, Outline, Subject, obstacle};
use crate::process::{Folders, Launch, Rerun};
use crate::verdict::{Finding, Reason};
use tree::{Ancestry, is_statement};
use unit::Unit;

pub struct JavaFixer;

impl Fixer for JavaFixer {
    fn open<'a>(&self, subject: Subject<'a>) -> Result<Box<dyn Mender + 'a>, String> {
        Ok(Box::new(Unit::parse(subject)?))
    }

    fn outline(&self, text: &str) -> Result<Outline, String> {
        imports::outline(text)
    }

    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit> {
        imports.pop().and_then(|import| imports::add(text, import)).into_iter().collect()
    }

    fn report_files(&self) -> &'static [&'static str] {
        &["surefire-reports/**", "failsafe-reports/**", "build/reports/tests/**", "jacoco*.exec"]
    }

    fn comment(&self, words: &str) -> String {
        format!("// {words}")
    }

    fn narrow(&self, rerun: &Rerun, folders: &Folders, launch: &mut Launch) -> Result<()> {
        narrowing::narrow(rerun, folders, launch)
    }
}

impl Mender for Unit<'_> {
    fn mend(&mut self, finding: &Finding) -> Mend {
        let node = self.node_at(finding.at.span).ok_or(obstacle::IN_NO_STATEMENT)?;
        match finding.reason {
            Reason::ConstantFalse => fails::mend(self, node),
            Reason::EarlyReturn => skips::early_return(self, node),
            Reason::Environment => skips::whole_body(self, node),
            Reason::EmptyLoop => loops::mend(self, node),
            Reason::NoException => guards::no_exception(self, node),
            Reason::AfterException => raising::mend(self, node, finding),
            Reason::NeverCalled => callbacks::mend(self, node, finding),
            Reason::AlwaysTrue => flawed::always_true(self, node),
            Reason::Unfinished => flawed::unfinished(self, node),
            Reason::Disabled => flawed::disabled(self, finding),
            Reason::Caught | Reason::OtherThread => swallowed::mend(self, node, finding),
            Reason::NotCollected => lost::mend(self, node, finding),
            _ => Err(obstacle::NO_EDIT.into()),
        }
    }

    fn comment_place(&self, offset: usize) -> usize {
        let node = self.root().descendant_for_byte_range(offset, offset);
        let holders = node.into_iter().flat_map(Ancestry::outwards).filter(|node| {
            is_statement(*node)
                || node.kind() == "catch_clause"
                || node.kind().ends_with("_declaration")
        });
        let mut starts = holders.map(|node| node.start_byte());
        starts.find(|at| self.text.starts_line(*at)).unwrap_or(0)
    }
}
