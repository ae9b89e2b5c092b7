//! The edits that repair one finding.

use std::ops::Range;

use anyhow::Result;

use crate::edit::Edit;

/// The edits for one finding, which are made all together or not at all.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Repair {
    /// What the repair does, as an imperative: "use `pytest.fail`".
    pub summary: String,
    /// The edits must not overlap. Insertions at the same place keep their order.
    pub edits: Vec<Edit>,
    /// The imports that the edits need, in the form that `Syntax::add_imports` takes.
    pub imports: Vec<String>,
    /// The name of a test or test class that the runner will see for the first time.
    pub new_test: Option<String>,
    /// Whether the repair wakes assertions, although repairs for this reason usually do not.
    pub wakes: bool,
    /// An unedited check that could not fail before the repair, and now can.
    pub also_wakes: Option<Range<usize>>,
    /// Whether the repair adds a check that should fail, going by the last run, such as that a list
    /// has items. If that check passes, it tests the wrong thing.
    pub is_guard: bool,
    /// Whether the repair relies on a guess that only a run can test, such as "not an iterator".
    pub is_guess: bool,
    /// The repair to try next if this one does not compile, or its guess is wrong.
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

    /// Adds a fallback that is this repair plus the edit `more`.
    pub fn or_else_with(self, more: Option<Edit>) -> Self {
        let edits = more.map(|more| [self.edits.clone(), vec![more]].concat());
        let second = edits.map(|edits| Self { edits, ..self.clone() });
        self.or_else(second)
    }

    /// This repair, followed by each of its fallbacks.
    pub fn forms(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.fallback.as_deref())
    }

    pub fn adding_test(self, name: impl Into<String>) -> Self {
        Self { new_test: Some(name.into()), ..self }
    }
}

/// A repair, or why there is none, as a clause: "JUnit 3 has no way to skip a test".
pub type Proposal = Result<Repair, String>;
