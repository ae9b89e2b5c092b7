//! Works out which code a run covered. Elsewhere, a finding that is absent may not be fixed.

use greenrot_core::model::names::last_name;
use greenrot_core::model::{FunctionId, Helpers};
use greenrot_core::trace::{Place, Test};
use greenrot_core::verdict::{CallGraph, MissingTests};
use greenrot_harness::run::Run;
use rustc_hash::FxHashSet;

pub struct Reach<'a> {
    run: &'a Run,
    /// The bodies and the hits of the tests that passed in all their cases.
    bodies: FxHashSet<FunctionId>,
    hits: FxHashSet<Place>,
    missing: MissingTests,
    /// What the missing tests could have run.
    open: FxHashSet<FunctionId>,
    /// The files and the names of the tests that the runner left out.
    narrowed_files: FxHashSet<u32>,
    left_out: FxHashSet<String>,
}

impl<'a> Reach<'a> {
    pub fn of(run: &'a Run) -> Self {
        let Run { model, trace, .. } = run;
        let whole = || trace.tests.iter().filter(|it| is_whole(it));
        let missing = MissingTests::of(model, trace);
        Self {
            run,
            bodies: whole().flat_map(|test| &test.bodies).copied().collect(),
            hits: whole().flat_map(|test| &test.hits).copied().collect(),
            open: missing.reach(model, &CallGraph::of(model, &Helpers::of(model))),
            narrowed_files: missing.unreported().map(|test| test.file).collect(),
            left_out: missing.left_out.iter().map(|test| last_name(test).to_owned()).collect(),
            missing,
        }
    }

    /// Whether no test was left out, skipped or failed.
    pub fn is_total(&self) -> bool {
        let trace = &self.run.trace;
        self.missing.is_empty() && !trace.partial && trace.tests.iter().all(is_whole)
    }

    /// Whether the run covered the file as a whole. This is for code outside any function.
    pub fn covers_file(&self, file: u32) -> bool {
        self.has_loaded(file) && !self.narrowed_files.contains(&file)
    }

    pub fn covers_function(&self, id: FunctionId) -> bool {
        if self.open.contains(&id) || self.missing.is_incomplete(id) {
            return false;
        }
        let entry = self.run.model.function(id).body.entry;
        let was_entered = entry.is_none_or(|entry| self.hits.contains(&(id.file, entry)));
        self.bodies.contains(&id) || (self.has_loaded(id.file) && (was_entered || self.is_total()))
    }

    /// Whether the test passed in all its cases, or is no longer in the suite.
    pub fn covers_test(&self, id: &str) -> bool {
        let trace = &self.run.trace;
        let name = last_name(id);
        // A decorator may expand `test_a` into numbered tests, such as `test_a_0` and `test_a_1`.
        let mut stems = name.match_indices('_').map(|(end, _)| &name[..end]).chain([name]);
        let is_numbered =
            |stem: &str| name[stem.len()..].chars().nth(1).is_none_or(char::is_numeric);
        match trace.tests_with_id(id) {
            [] => !trace.partial && !stems.any(|it| is_numbered(it) && self.left_out.contains(it)),
            namesakes => namesakes.iter().all(is_whole),
        }
    }

    fn has_loaded(&self, file: u32) -> bool {
        !self.run.trace.partial && self.run.trace.watched.contains_key(&file)
    }
}

fn is_whole(test: &Test) -> bool {
    test.is_green() && !test.was_cut_short() && test.unwatched.is_none()
}
