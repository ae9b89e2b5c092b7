//! The edits that repair one finding.

use std::ops::Range;

use anyhow::Result;

use crate::edit::Edit;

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

/// A repair, or why there is none, as a clause: "JUnit 3 has no way to skip a test".
pub type Proposal = Result<Repair, String>;
