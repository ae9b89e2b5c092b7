//! Replacing parts of a text.

use std::ops::Range;

/// New text for a range of the old. A bare `\n` in it becomes the line end in use at that place.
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

    /// For new lines that go on with the statement above them, so that nothing may come between.
    pub fn into_clause(self) -> Self {
        Self { is_a_clause: true, ..self }
    }

    /// An insertion at either end of a replaced range is clear of it.
    pub fn overlaps(&self, other: &Edit) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }

    /// If it starts with a new line: how far that is indented, and whether it goes on with the
    /// statement above it.
    pub(crate) fn depth_below(&self) -> (usize, bool) {
        let first = self.new.split(['\n', '\r']).find(|line| !line.trim().is_empty());
        match first.filter(|_| self.new.starts_with(['\n', '\r'])) {
            Some(line) => (line.len() - line.trim_start().len(), self.is_a_clause),
            None => (usize::MAX, false),
        }
    }
}
