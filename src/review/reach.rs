//! Which code a run can speak for. Elsewhere, the lack of a finding does not mean that it is gone.

use rustc_hash::FxHashSet;

use crate::model::FunctionId;
use crate::run::Run;
use crate::trace::Place;

pub struct Reach<'a> {
    run: &'a Run,
    /// Of the tests that passed in all their cases.
    bodies: FxHashSet<FunctionId>,
    hits: FxHashSet<Place>,
    /// No test was left out, skipped or failed.
    is_total: bool,
}

impl<'a> Reach<'a> {
    pub fn of(run: &'a Run) -> Self {
        let whole = || run.trace.tests.iter().filter(|it| it.is_green() && !it.was_cut_short());
        Self {
            run,
            bodies: whole().flat_map(|test| &test.bodies).copied().collect(),
            hits: whole().flat_map(|test| &test.hits).copied().collect(),
            is_total: !run.trace.partial && whole().count() == run.trace.tests.len(),
        }
    }

    /// For code that is in no function.
    pub fn covers_file(&self, file: u32) -> bool {
        !self.run.trace.partial && self.run.trace.watched.contains_key(&file)
    }

    pub fn covers_function(&self, id: FunctionId) -> bool {
        let entry = self.run.model.function(id).body.entry;
        let was_entered = entry.is_none_or(|entry| self.hits.contains(&(id.file, entry)));
        self.bodies.contains(&id) || (self.covers_file(id.file) && (was_entered || self.is_total))
    }

    /// Whether the test passed in all its cases, or is no longer in the suite.
    pub fn covers_test(&self, id: &str) -> bool {
        let tests = &self.run.trace.tests;
        match tests.binary_search_by(|test| test.id.as_str().cmp(id)) {
            Ok(position) => tests[position].is_green() && !tests[position].was_cut_short(),
            Err(_) => !self.run.trace.partial,
        }
    }
}
