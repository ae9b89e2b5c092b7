//! The tests and cases that did not run to a pass, and the test code that they could have run.
//!
//! The runner says what it ran and what it left out. The source says what else there is.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::CallGraph;
use super::lineage::{Expected, expected_tests};
use crate::model::names::{last_name, words};
use crate::model::{FunctionId, Model};
use crate::trace::{Subset, Test, Trace};

#[derive(Default)]
pub struct MissingTests {
    /// The functions of tests that passed in no case.
    absent: FxHashSet<FunctionId>,
    /// The functions of tests that passed, though not in every case or for every class.
    incomplete: FxHashSet<FunctionId>,
    /// The functions of tests that the runner did not even report.
    unreported: FxHashSet<FunctionId>,
    /// The names of the unreported tests, and the ids of other tests that the runner left out.
    pub left_out: BTreeSet<String>,
    /// Some missing test has no function in the model. A BDD scenario is an example.
    pub has_unknown: bool,
    /// In a partial run, the files of the languages whose model marks no function as a test.
    unbounded: FxHashSet<u32>,
}

impl MissingTests {
    pub fn of(model: &Model, trace: &Trace) -> Self {
        let mut missing = Self::default();
        if trace.complete {
            return missing;
        }
        let watched: FxHashSet<_> =
            trace.watched.keys().map(|file| &model.files[*file as usize].language).collect();
        let mut expected = expected_tests(model);
        expected.retain(|it| watched.contains(&model.files[it.function.file as usize].language));
        let known: FxHashSet<_> =
            expected.iter().map(|it| last_name(&model.function(it.function).name)).collect();
        missing.compare(&expected, model, trace);
        for test in &trace.tests {
            missing.incomplete.extend(test.bodies.iter().filter(|_| test.was_cut_short()));
            missing.has_unknown |= test.was_cut_short()
                && test.bodies.is_empty()
                && !known.contains(last_name(&test.id));
        }
        for test in &trace.left_out {
            missing.has_unknown |= test.body.is_none();
            if !test.body.is_some_and(|body| missing.unreported.contains(&body)) {
                missing.absent.extend(test.body);
                missing.left_out.insert(test.id.clone());
            }
        }
        if let Some(subset) = trace.scope.subset() {
            missing.absent.extend(passed_over(model, trace, subset));
        }
        if trace.partial {
            let files = || model.files.iter();
            let marked = files().filter(|file| file.functions.iter().any(|it| it.test));
            let marked: FxHashSet<_> = marked.map(|file| &file.language).collect();
            let unmarked = (0..).zip(files()).filter(|(_, it)| !marked.contains(&it.language));
            missing.unbounded = unmarked.map(|(position, _)| position).collect();
            missing.has_unknown = true;
        }
        missing
    }

    fn compare(&mut self, expected: &[Expected], model: &Model, trace: &Trace) {
        let mut by_function: FxHashMap<_, Vec<_>> = FxHashMap::default();
        expected.iter().for_each(|it| by_function.entry(it.function).or_default().push(it));
        let reported = Reported::of(model, trace, &by_function);
        for (function, expected) in by_function {
            let name = last_name(&model.function(function).name);
            let passed = reported.passed.get(&function).map_or(&[][..], Vec::as_slice);
            if expected.len() == 1 && !passed.is_empty() {
                continue;
            }
            let file = &model.files[function.file as usize];
            let others = reported.others.get(name).into_iter().flatten().copied();
            let others = others.filter(|test| {
                test.path.as_ref().is_none_or(|path| {
                    *path == file.path || expected.iter().any(|it| it.is_in(path, model))
                })
            });
            let (mut passed_in, mut others_in) =
                (Classes::of(passed.iter().copied()), Classes::of(others));
            for test in &expected {
                let class = test.class.map(|(_, class)| last_name(&class.name));
                if passed_in.take(class) {
                    continue;
                }
                if passed.is_empty() { &mut self.absent } else { &mut self.incomplete }
                    .insert(function);
                if !others_in.take(class) {
                    self.left_out.insert(test.label(model));
                    self.unreported.insert(function);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.absent.is_empty() && self.incomplete.is_empty() && !self.has_unknown
    }

    /// Whether this test passed, but not in every case or not in every class that inherits it.
    pub fn is_incomplete(&self, test: FunctionId) -> bool {
        self.incomplete.contains(&test)
    }

    /// Whether tests of this file's language are missing, and the model cannot say which ones.
    pub fn is_unbounded(&self, file: u32) -> bool {
        self.unbounded.contains(&file)
    }

    pub fn unreported(&self) -> impl Iterator<Item = FunctionId> {
        self.unreported.iter().copied()
    }

    /// The functions that the missing tests and cases could have run differently from the others.
    pub fn reach(&self, model: &Model, graph: &CallGraph) -> FxHashSet<FunctionId> {
        let varying =
            |id: &FunctionId| graph.callees(model, *id, &model.function(*id).same_in_all_cases);
        graph.closure(
            model,
            self.incomplete.iter().flat_map(varying).chain(self.absent.clone()).collect(),
        )
    }
}

/// The functions outside the subset that nothing entered. Among them are the set-up code of the
/// tests that were left out, and the tests that a file declares only as it runs.
fn passed_over(model: &Model, trace: &Trace, subset: &Subset) -> Vec<FunctionId> {
    let hits: FxHashSet<_> = trace.hits_of_tests().collect();
    let functions = model.functions().filter(|(id, function)| {
        function.parent.is_none()
            && !subset.whole.contains(&model.files[id.file as usize].path)
            && !function.body.entry.is_some_and(|entry| hits.contains(&(id.file, entry)))
    });
    functions.map(|(id, _)| id).collect()
}

impl Expected<'_> {
    fn is_in(&self, path: &str, model: &Model) -> bool {
        self.class.is_some_and(|(file, _)| model.files[file as usize].path == path)
    }
}

/// The tests of the trace, indexed so that they can be matched with functions of the model.
struct Reported<'a> {
    /// For each function, the passing tests that had it as their body or entered it. Entering
    /// counts, because a decorator or an override may stand between the runner and the test.
    passed: FxHashMap<FunctionId, Vec<&'a Test>>,
    /// The tests that have no recorded body, by the last part of their id.
    others: FxHashMap<&'a str, Vec<&'a Test>>,
}

impl<'a> Reported<'a> {
    fn of<T>(model: &Model, trace: &'a Trace, wanted: &FxHashMap<FunctionId, T>) -> Self {
        let entry = |id: &FunctionId| Some(((id.file, model.function(*id).body.entry?), *id));
        let entries: FxHashMap<_, _> = wanted.keys().filter_map(entry).collect();
        let mut reported = Self { passed: FxHashMap::default(), others: FxHashMap::default() };
        for test in &trace.tests {
            if test.bodies.is_empty() {
                reported.others.entry(last_name(&test.id)).or_default().push(test);
            }
            let entered = test.hits.iter().filter_map(|hit| entries.get(hit));
            let entered = entered.filter(|id| test.is_green() && !test.bodies.contains(id));
            for function in test.bodies.iter().chain(entered) {
                reported.passed.entry(*function).or_default().push(test);
            }
        }
        reported
    }
}

/// Counts tests by class. Every runner puts the class in a test's id, so this counts its words.
struct Classes<'a> {
    by_word: FxHashMap<&'a str, usize>,
    total: usize,
}

impl<'a> Classes<'a> {
    fn of(tests: impl Iterator<Item = &'a Test>) -> Self {
        let mut classes = Self { by_word: FxHashMap::default(), total: 0 };
        for test in tests {
            classes.total += 1;
            for word in words(&test.id).map(|(_, word)| word).collect::<FxHashSet<_>>() {
                *classes.by_word.entry(word).or_default() += 1;
            }
        }
        classes
    }

    /// Uses up one test of the class, if one is left. Two files may have classes of the same name.
    fn take(&mut self, class: Option<&str>) -> bool {
        let left = class.map_or(Some(&mut self.total), |class| self.by_word.get_mut(class));
        left.is_some_and(|left| left.checked_sub(1).map(|fewer| *left = fewer).is_some())
    }
}
