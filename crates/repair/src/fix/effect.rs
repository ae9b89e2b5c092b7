//! Works out from a rerun which tests each change affects, and whether a woken assertion failed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use greenrot_core::model::names::words;
use greenrot_core::model::{Step, StepKind};
use greenrot_core::trace::{Place, Test};
use greenrot_harness::run::Run;

use super::change::Change;
use super::rewrite::Placement;
use super::test_keys::{Key, find_test, key, red_cases};
use crate::index::FileIndex;

#[derive(Debug, Default, Clone)]
pub struct Effect {
    /// The tests that the change should affect: its finding's tests, or the ones it makes run.
    pub tests: Vec<Key>,
    /// The subset of `tests` that fail at an assertion which the change woke or added.
    pub exposed: Vec<Key>,
    pub guard: Guard,
    pub placement: Placement,
}

/// The outcome of the check that a repair with `is_guard` adds.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// The guard failed, or the guarded assertions ran. Repairs with no guard get this too.
    #[default]
    Works,
    /// The guard did not fail the test, although the guarded assertions still did not run.
    Misses,
    /// The test failed before it reached the guard.
    Unreached,
}

pub fn of_all(
    before: &Run,
    after: &Run,
    changes: &[&Change],
    placements: Vec<Placement>,
) -> Vec<Effect> {
    let paths: BTreeSet<_> = changes.iter().map(|change| &change.target.identity.path).collect();
    let edited = (0..).zip(&after.model.files).filter(|(_, file)| paths.contains(&file.path));
    let files: BTreeMap<_, _> =
        edited.map(|(position, file)| (&file.path, (position, FileIndex::of(file)))).collect();
    let mut new_tests: BTreeMap<&str, Vec<&Test>> = BTreeMap::new();
    for test in after.trace.tests.iter().filter(|test| find_test(before, &key(test)).is_none()) {
        for word in words(&test.id).map(|(_, word)| word).collect::<BTreeSet<_>>() {
            new_tests.entry(word).or_default().push(test);
        }
    }
    let effect = |(change, placement): (&&Change, Placement)| {
        let path = &change.target.identity.path;
        let tests = match &change.repair.new_test {
            Some(name) => own_tests(new_tests.get(&**name).map_or(&[], Vec::as_slice), path),
            None => change.target.tests.iter().filter_map(|key| find_test(after, key)).collect(),
        };
        let code = files.get(path).map(|(file, index)| Code { file: *file, index });
        let is_exposed = |test: &&&Test| {
            let is_woken = |place: &Place| {
                change.repair.new_test.is_some()
                    || code.is_some_and(|code| code.is_woken(*place, change, &placement))
            };
            test.failed_at.iter().any(is_woken)
        };
        let guard = code.filter(|_| change.repair.is_guard).map(|it| it.guard(&tests, &placement));
        Effect {
            tests: match change.repair.new_test {
                Some(_) => tests.iter().copied().map(key).collect(),
                None => change.target.tests.clone(),
            },
            exposed: tests.iter().filter(is_exposed).copied().map(key).collect(),
            guard: guard.unwrap_or_default(),
            placement,
        }
    };
    changes.iter().zip(placements).map(effect).collect()
}

/// Keeps the tests defined in the edited file, or all of them if they are all inherited.
fn own_tests<'a>(named: &[&'a Test], path: &str) -> Vec<&'a Test> {
    let is_in_file = |test: &&Test| test.path.as_ref().is_none_or(|own| own == path);
    let any_in_file = named.iter().any(is_in_file);
    named.iter().copied().filter(|test| !any_in_file || is_in_file(test)).collect()
}

/// An edited file, as the rerun saw it.
#[derive(Clone, Copy)]
struct Code<'a> {
    file: u32,
    index: &'a FileIndex<'a>,
}

impl Code<'_> {
    fn is_woken(self, place: Place, change: &Change, placement: &Placement) -> bool {
        let is_in_a_helper = || !self.is_in(place, std::slice::from_ref(&placement.scope));
        self.is_in(place, &placement.written)
            || self.is_in(place, &placement.dormant)
            || (change.target.calls_helpers && is_in_a_helper())
    }

    fn guard(self, tests: &[&Test], placement: &Placement) -> Guard {
        let mut failures = tests.iter().flat_map(|test| &test.failed_at);
        let is_in_red_test = || tests.iter().any(|test| red_cases(test) > 0);
        if failures.any(|place| self.is_in(*place, &placement.written))
            || self.ran_a_check(tests, &placement.dormant)
        {
            Guard::Works
        } else if is_in_red_test() && !self.ran_a_check(tests, &placement.written) {
            Guard::Unreached
        } else {
            Guard::Misses
        }
    }

    fn is_in(self, (file, point): Place, ranges: &[Range<usize>]) -> bool {
        let is_inside = |step: &Step| ranges.iter().any(|it| it.contains(&step.span.range().start));
        file == self.file && self.index.steps_at(point).any(is_inside)
    }

    fn ran_a_check(self, tests: &[&Test], ranges: &[Range<usize>]) -> bool {
        let steps = ranges.iter().flat_map(|range| self.index.steps_in(range.clone()));
        let checks = steps.filter(|step| matches!(step.kind, StepKind::Assertion(_)));
        checks
            .filter_map(|step| step.point)
            .any(|it| tests.iter().any(|test| test.hit((self.file, it))))
    }
}
