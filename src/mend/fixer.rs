//! What a language implements so that `greenrot fix` can edit its tests.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use super::{Edit, FileIndex, Overview, Text};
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

    /// The edits that add some of the repairs' imports to the text, which take those that they deal
    /// with out of the list. It is called until the list is empty.
    fn add_imports(&self, text: &str, imports: &mut Vec<&str>) -> Vec<Edit>;

    /// Globs for the reports that the language's tools write when they run tests.
    fn report_files(&self) -> &'static [&'static str] {
        &[]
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
    pub index: &'a FileIndex<'a>,
    pub text: Text<'a>,
}

/// The edits for one finding, which are made all together or not at all.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Repair {
    /// What it does, as an imperative: "use `pytest.fail`".
    pub summary: String,
    /// They must not overlap. Insertions at one place keep their order.
    pub edits: Vec<Edit>,
    /// What the edited text needs, in the form that `Fixer::add_imports` takes.
    pub imports: Vec<String>,
    /// The name of a test or test class that the runner will see for the first time.
    pub new_test: Option<String>,
    /// It makes assertions count, although repairs for its finding's reason usually do not.
    pub wakes: bool,
    /// A check that it leaves as it is, and that could not fail before.
    pub also_wakes: Option<Range<usize>>,
    /// It adds a check that the last run has shown to be false, such as that a list has items. If
    /// that check passes, it is the wrong one.
    pub is_guard: bool,
    /// It rests on a guess about a value, such as that it is no iterator, which only a run can test.
    pub is_guess: bool,
    /// What to try next if it does not compile, or if its guess is wrong.
    pub fallback: Option<Box<Repair>>,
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

    pub fn guard(summary: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { is_guard: true, ..Self::new(summary, edits) }
    }

    /// Adds a last fallback.
    pub fn or_else(mut self, last: Option<Repair>) -> Self {
        self.fallback = self.fallback.map(|it| it.or_else(last.clone())).or(last).map(Box::new);
        self
    }

    /// The same with `more` edits is its fallback.
    pub fn or_else_with(self, more: Option<Edit>) -> Self {
        let edits = more.map(|more| [self.edits.clone(), vec![more]].concat());
        let second = edits.map(|edits| Self { edits, ..self.clone() });
        self.or_else(second)
    }

    /// Itself, then each fallback.
    pub fn forms(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.fallback.as_deref())
    }

    pub fn adding_test(self, name: impl Into<String>) -> Self {
        Self { new_test: Some(name.into()), ..self }
    }
}
