//! The edits that `greenrot fix` makes to Python tests.

mod callbacks;
mod fails;
mod flawed;
mod guards;
mod idiom;
mod imports;
mod loops;
mod lost;
mod module;
mod place;
mod raising;
mod skips;
mod swallowed;

use anyhow::{Context, Result};
use ruff_text_size::Ranged;

use crate::mend::{Edit, Fixer, Mend, Mender, Outline, Subject, obstacle};
use crate::process::{Folders, Launch, Rerun};
use crate::verdict::{Finding, Reason};
use module::Module;
use place::Place;

pub struct PythonFixer;

impl Fixer for PythonFixer {
    fn open<'a>(&self, subject: Subject<'a>) -> Result<Box<dyn Mender + 'a>, String> {
        Ok(Box::new(Module::parse(subject)?))
    }

    fn outline(&self, text: &str) -> Result<Outline, String> {
        imports::outline(text)
    }

    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit> {
        imports.pop().and_then(|import| imports::add(text, import)).into_iter().collect()
    }

    fn report_files(&self) -> &'static [&'static str] {
        &[".coverage", "coverage.json", "coverage.lcov", "htmlcov/**", ".report.json"]
    }

    fn comment(&self, words: &str) -> String {
        format!("# {words}")
    }

    /// The probe leaves the tests out, so it makes no difference what starts the runner.
    fn narrow(&self, rerun: &Rerun, folders: &Folders, _: &mut Launch) -> Result<()> {
        let probe = folders.scratch.join("python");
        if probe.is_dir() {
            let ids: Vec<_> = rerun.left_out.iter().map(String::as_str).collect();
            std::fs::write(probe.join("left-out"), ids.join("\0"))
                .context("cannot tell the Python probe which tests to run")?;
        }
        Ok(())
    }
}

impl Mender for Module<'_> {
    fn mend(&mut self, finding: &Finding) -> Mend {
        let place =
            Place::of(self, finding.at.span.start as usize).ok_or(obstacle::IN_NO_STATEMENT)?;
        match finding.reason {
            Reason::ConstantFalse => fails::mend(&place, finding),
            Reason::EarlyReturn => skips::early_return(&place),
            Reason::Environment => skips::whole_body(&place),
            Reason::EmptyLoop => loops::mend(&place, finding),
            Reason::NoException => guards::no_exception(&place),
            Reason::AfterException => raising::mend(&place, finding),
            Reason::NeverCalled => callbacks::mend(&place, finding),
            Reason::AlwaysTrue | Reason::Unfinished => flawed::mend(&place, finding),
            Reason::Caught | Reason::OtherThread => swallowed::mend(&place, finding),
            Reason::Shadowed => lost::rename(&place),
            Reason::NotCollected => lost::make_visible(&place, finding),
            Reason::Disabled => Err("the command switches `assert` off; run it without -O".into()),
            _ => Err(obstacle::NO_EDIT.into()),
        }
    }

    fn comment_place(&self, offset: usize) -> usize {
        let Some(place) = Place::of(self, offset) else { return offset };
        // A clause such as `except` or `elif` starts a line of its own within its statement.
        let is_clause = |at: usize| {
            let word = self.text.0[at..].split(|c: char| !c.is_alphabetic()).next();
            !super::syntax::blocks(place.statement()).is_empty()
                && matches!(word, Some("except" | "elif" | "else" | "case"))
        };
        let clause = Some(offset).filter(|at| is_clause(*at));
        let statements = place.outwards().map(|it| it.statement().start().into());
        let mut starts = clause.into_iter().chain(statements);
        starts.find(|at| self.starts_logical_line(*at)).unwrap_or(0)
    }
}
