//! Replacing parts of a text.

use std::ops::Range;

/// Replaces a range with new text. A bare `\n` becomes the line ending used at that place.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: Range<usize>,
    pub new: String,
    is_a_clause: bool,
}

impl Edit {
    pub fn replace(range: Range<usize>, new: impl Into<String>) -> Self {
        Self { range, new: new.into(), is_a_clause: false }
    }

    pub fn insert(at: usize, new: impl Into<String>) -> Self {
        Self::replace(at..at, new)
    }

    pub fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }

    /// Marks the new lines as a clause, such as `else:`, that must directly follow its statement.
    pub fn into_clause(self) -> Self {
        Self { is_a_clause: true, ..self }
    }

    /// An insertion at either end of a replaced range does not overlap it.
    pub fn overlaps(&self, other: &Edit) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }

    /// The sort key of an edit that starts a new line: its indentation, and whether it is a clause.
    pub(crate) fn depth_below(&self) -> (usize, bool) {
        let first = self.new.split(['\n', '\r']).find(|line| !line.trim().is_empty());
        match first.filter(|_| self.new.starts_with(['\n', '\r'])) {
            Some(line) => (line.len() - line.trim_start().len(), self.is_a_clause),
            None => (usize::MAX, false),
        }
    }
}
