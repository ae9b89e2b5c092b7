//! Tracks which parts of a file a round's repairs edit, so that no two repairs conflict.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Edit;
use crate::repair::Repair;
use crate::text::Text;

#[derive(Default)]
pub struct Claims {
    /// Maps the start of each replaced range to its end.
    replaced: BTreeMap<usize, usize>,
    insertions: BTreeSet<usize>,
    /// The start offsets of lines whose indentation changes.
    shifted: BTreeSet<usize>,
    /// The start offsets of lines whose indentation an edit depends on.
    relied_on: BTreeSet<usize>,
}

impl Claims {
    /// Claims the ranges of the repair and its fallbacks. Returns false if any is already taken.
    pub fn take(&mut self, text: Text, repair: &Repair) -> bool {
        let mut own = Self::default();
        // An edit that is out of range is refused when the file is rewritten.
        let edits = repair.forms().flat_map(|form| &form.edits);
        for edit in edits.filter(|edit| text.0.get(edit.range.clone()).is_some()) {
            if self.overlaps(edit) {
                return false;
            }
            own.add(text, edit);
        }
        let is_free =
            own.shifted.is_disjoint(&self.relied_on) && own.relied_on.is_disjoint(&self.shifted);
        if is_free {
            self.replaced.extend(own.replaced);
            self.insertions.extend(own.insertions);
            self.shifted.extend(own.shifted);
            self.relied_on.extend(own.relied_on);
        }
        is_free
    }

    /// An insertion at either end of a replaced range does not overlap it.
    fn overlaps(&self, edit: &Edit) -> bool {
        let (start, end) = (edit.range.start, edit.range.end);
        self.replaced.range(..end).next_back().is_some_and(|(_, other_end)| start < *other_end)
            || self.insertions.range(start + 1..).next().is_some_and(|at| *at < end)
    }

    fn add(&mut self, text: Text, edit: &Edit) {
        let (mut start, mut end) = (edit.range.start, edit.range.end);
        let line = text.line_start(start);
        if edit.new.contains('\n') {
            self.relied_on.insert(line);
        } else if edit.new.trim().is_empty() && end <= line + text.indent(line).len() {
            self.shifted.insert(line);
            self.relied_on.insert(line);
        }
        if start == end {
            self.insertions.insert(start);
            return;
        }
        // A repair and its fallbacks may overlap each other, so merge their ranges.
        while let Some((&other_start, &other_end)) = self.replaced.range(..end).next_back()
            && start < other_end
        {
            self.replaced.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.replaced.insert(start, end);
    }
}
