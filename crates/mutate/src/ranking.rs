//! Orders the tests of a function: the nearest are the likeliest to fail, and the place to add an
//! assertion.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use greenrot_core::model::names::last_name;
use itertools::Itertools;

use crate::catalog::{Catalog, Number};
use crate::survey::{Survey, TestId};

#[derive(Default)]
pub struct Rankings {
    /// For each function, its name and the name of its file, as `plain` gives them.
    names: Vec<(String, String)>,
    /// For each test, the same.
    test_names: Vec<(String, String)>,
    /// For each function, the functions of its file.
    neighbours: Vec<std::ops::Range<Number>>,
}

impl Rankings {
    pub fn new(catalog: &Catalog, survey: &Survey) -> Self {
        let stem =
            |path: &str| plain(&Path::new(path).file_stem().unwrap_or_default().to_string_lossy());
        let names = catalog
            .numbers()
            .map(|it| (plain(catalog.plain_name(it)), stem(&catalog.file(it).path)));
        let test_names = survey
            .tests
            .iter()
            .map(|it| (plain(last_name(&it.id)), stem(it.path.as_deref().unwrap_or_default())));
        let neighbours = catalog.numbers().map(|number| {
            let first = number - catalog.id(number).index as usize;
            first..first + catalog.file(number).functions.len()
        });
        Self {
            names: names.collect(),
            test_names: test_names.collect(),
            neighbours: neighbours.collect(),
        }
    }

    /// The tests that reach the function. A test is near if it is named after the function or its
    /// file, and if it reaches few other functions.
    pub fn nearest_first(&self, function: Number, survey: &Survey) -> Vec<TestId> {
        let key =
            |test: &TestId| (Reverse(self.likeness(function, *test)), survey.tests[*test].breadth);
        survey.reach[function].tests.iter().copied().sorted_by_cached_key(key).collect()
    }

    /// The same tests, in the order that should give a failure soonest.
    pub fn likeliest_first(&self, function: Number, survey: &Survey) -> Vec<TestId> {
        self.by_promise(function, survey.reach[function].tests.iter().copied(), survey)
    }

    /// The tests that reach only other functions of its file. They may use a result that it left.
    pub fn of_neighbours(&self, function: Number, survey: &Survey) -> Vec<TestId> {
        let neighbours = self.neighbours.get(function).cloned().unwrap_or_default();
        let tests: BTreeSet<_> =
            neighbours.flat_map(|it| &survey.reach[it].tests).copied().collect();
        self.by_promise(function, tests.difference(&survey.reach[function].tests).copied(), survey)
    }

    /// Whether a test reaches the function's file, is named after it, or shares a file with its tests.
    pub fn is_related(&self, function: Number, test: TestId, survey: &Survey) -> bool {
        let (path, mut neighbours) =
            (&survey.tests[test].path, self.neighbours.get(function).cloned().unwrap_or_default());
        self.likeness(function, test) > 0
            || neighbours.any(|it| survey.reach[it].tests.contains(&test))
            || (path.is_some()
                && survey.reach[function].tests.iter().any(|it| survey.tests[*it].path == *path))
    }

    /// The cases of one test tend to fail or pass together, so each test gets a turn before any
    /// gets a second. The same goes for the tests of one file.
    fn by_promise(
        &self,
        function: Number,
        tests: impl Iterator<Item = TestId>,
        survey: &Survey,
    ) -> Vec<TestId> {
        let cost = |test: TestId| {
            let seconds = survey.tests[test].duration.as_secs_f64() + 0.002;
            seconds * (survey.tests[test].breadth as f64 + 5.0).sqrt()
                / f64::from(1 << (2 * self.likeness(function, test)))
        };
        let by_cost = |a: &(f64, TestId), b: &(f64, TestId)| a.0.total_cmp(&b.0);
        let mut turns = std::collections::HashMap::<Option<&str>, f64>::new();
        let mut turn = |name| *turns.entry(name).and_modify(|it| *it += 1.0).or_insert(1.0);
        let ranked = tests.map(|test| (cost(test), test)).sorted_by(by_cost).map(|(cost, test)| {
            let own = &survey.tests[test];
            (cost * turn(Some(&own.id)) * turn(own.path.as_deref()).sqrt(), test)
        });
        ranked.sorted_by(by_cost).map(|(_, test)| test).collect()
    }

    fn likeness(&self, function: Number, test: TestId) -> u8 {
        let names = self.names.get(function).zip(self.test_names.get(test));
        names.map_or(0, |((name, file), (test, test_file))| {
            2 * u8::from(test.contains(name)) + u8::from(test_file.contains(file))
        })
    }
}

/// Makes `parse_args` and `ParseArgs` the same.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
