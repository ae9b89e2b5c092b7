//! The parts of a file that a round's repairs have laid claim to.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Edit;
use crate::repair::Repair;
use crate::text::Text;

#[derive(Default)]
pub struct Claims {
    /// The end of each replaced range, by its start.
    replaced: BTreeMap<usize, usize>,
    insertions: BTreeSet<usize>,
    /// The lines whose indentation changes, by their starts.
    shifted: BTreeSet<usize>,
    /// The lines whose indentation new lines go by.
    relied_on: BTreeSet<usize>,
}

impl Claims {
    /// Claims what any form of the repair needs, unless another repair has some of it.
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

    /// An insertion at either end of a replaced range is clear of it.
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
        // The forms of one repair may overlap each other.
        while let Some((&other_start, &other_end)) = self.replaced.range(..end).next_back()
            && start < other_end
        {
            self.replaced.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.replaced.insert(start, end);
    }
}
