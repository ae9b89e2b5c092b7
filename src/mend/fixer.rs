//! What a language implements so that `greenrot fix` can edit its tests.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Edit, Overview, Text};
use crate::model::{File, Span};
use crate::process::{Folders, Launch, Rerun};
use crate::run::Run;
use crate::verdict::Finding;

pub trait Fixer: Sync {
    /// Parses a file that has findings. It reads nothing from disk, as a report may be of a run
    /// from another machine.
    fn open<'a>(&self, subject: Subject<'a>) -> Result<Box<dyn Mender + 'a>, String>;

    /// Parses a text before or after its edits. An error says why it does not parse.
    fn outline(&self, text: &str) -> Result<Outline, String>;

    /// The edit that adds one of a repair's imports, unless the text has it.
    fn add_import(&self, _text: &str, _import: &str) -> Option<Edit> {
        None
    }

    /// A comment of one line, without its indentation and its line end.
    fn comment(&self, words: &str) -> String;

    /// Makes the command leave out what it safely can of `rerun.left_out`, and go on after a
    /// test that fails. It is called after `Language::prepare`, and may do nothing.
    fn narrow(&self, _rerun: &Rerun, _folders: &Folders, _launch: &mut Launch) -> Result<()> {
        Ok(())
    }
}

/// One parsed file.
pub trait Mender {
    /// Called in source order, and only for a finding that has a `Mode`. Each repair must be
    /// right with or without the file's others, since any of them may be rolled back.
    fn mend(&mut self, finding: &Finding) -> Mend;

    /// A position at or before this one, above whose line a comment can stand: in general the
    /// start of the innermost statement that starts a line.
    fn comment_place(&self, offset: usize) -> usize;
}

/// A repair, or why there is none, as a clause: "JUnit 3 has no way to skip a test".
pub type Mend = Result<Repair, String>;

/// A file to mend, as the run saw it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub run: &'a Run,
    pub overview: &'a Overview<'a>,
    pub file: &'a File,
    pub text: Text<'a>,
}

/// The edits for one finding, which are made all together or not at all.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Repair {
    /// What it does, as an imperative: "use `pytest.fail`".
    pub summary: String,
    /// They must not overlap. Insertions at one place keep their order.
    pub edits: Vec<Edit>,
    /// What the edited text needs, in the form that `Fixer::add_import` takes.
    pub imports: Vec<String>,
    /// The name of a test or test class that the runner will see for the first time.
    pub new_test: Option<String>,
    /// What to try if it does not compile, where only the compiler knows which of two is right.
    pub second_try: Option<Box<Repair>>,
}

/// What a text imports and uses, so that an import which the edits orphan can be dropped.
#[derive(Debug, Default)]
pub struct Outline {
    /// Each imported name, with the text whose removal drops it and no other.
    pub imports: Vec<(String, Span)>,
    /// The names that the text uses outside its imports.
    pub used: BTreeSet<String>,
}

impl Repair {
    pub fn new(summary: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { summary: summary.into(), edits: edits.into_iter().collect(), ..Self::default() }
    }

    pub fn importing(mut self, imports: impl IntoIterator<Item = String>) -> Self {
        self.imports.extend(imports);
        self
    }

    /// `more` edits make the second try.
    pub fn or_else_with(self, more: impl IntoIterator<Item = Edit>) -> Self {
        let mut second = self.clone();
        second.edits.extend(more);
        Self { second_try: (second != self).then(|| Box::new(second)), ..self }
    }

    pub fn adding_test(self, name: impl Into<String>) -> Self {
        Self { new_test: Some(name.into()), ..self }
    }
}
