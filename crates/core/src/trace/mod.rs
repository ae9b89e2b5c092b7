//! What happened in a run: which tests ran, and which points of test code ran for each.

mod bodies;
mod places;
mod read;
pub mod record;
mod scope;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{FunctionId, Obstacle, Point, Sign, is_default};
use crate::mutation::Mutation;
pub use read::{ProcessTrace, combine};
pub use record::Outcome;
pub use scope::{ChosenTest, Scope, Subset};

/// The path that is used when the probe names no file.
pub const WHOLE_PROJECT: &str = ".";

/// A point of a file, by the file's position in the model.
pub type Place = (u32, Point);

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The files that a probe watched, each with the points that it could not watch.
    pub watched: BTreeMap<u32, BTreeSet<Point>>,
    /// Sorted by `Test::key`.
    pub tests: Vec<Test>,
    /// Hits that may belong to any test.
    pub unowned: BTreeSet<Place>,
    /// The runner left out tests that it did not name.
    pub partial: bool,
    /// The user passed `--complete`, so a missing test cannot excuse a site.
    #[serde(skip_serializing_if = "is_default")]
    pub complete: bool,
    pub uncollected: BTreeSet<Uncollected>,
    pub unobserved: Unobserved,
    /// The part of `unobserved` that is reported as findings.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub blind_spots: BTreeSet<BlindSpot>,
    /// The tests that a runner collected but did not start. Merging drops those that ran elsewhere.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<LeftOut>,
    /// The result of `mutate`. The model of such a run holds production code, and no test code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutation: Option<Mutation>,
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Scope,
    /// A process could not write all its records, as on a full disk. Saved runs do not keep this.
    #[serde(skip)]
    pub has_lost_records: bool,
}

/// Test code that a probe should have watched, and could not.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlindSpot {
    pub path: String,
    pub cause: String,
    pub subject: String,
    pub help: Option<String>,
}

/// Why a test of the project cannot be judged.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Unwatched {
    pub path: String,
    /// The name of the test's function, if that is in the model.
    pub function: Option<String>,
    /// If this is `None`, the cause is whatever kept the file from being watched.
    pub cause: Option<String>,
    pub help: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    pub id: String,
    pub body: Option<FunctionId>,
}

/// The tests, files and other subjects that no probe could watch, grouped by cause.
pub type Unobserved = BTreeMap<String, BTreeSet<String>>;

/// All the cases of one test, taken together.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub id: String,
    /// How many of its cases ended in each way.
    pub outcomes: BTreeMap<Outcome, u32>,
    /// The test's own function, if it was watched in a passing case. Overloads give several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bodies: Vec<FunctionId>,
    /// The points that any of its cases hit, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hits: Vec<Place>,
    /// The assertions that failed in a case that passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// The assertions that failed in a case that failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_at: Vec<Place>,
    /// The signs that the probe saw in a case that passed, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sightings: Vec<Sighting>,
    /// The files in which the `assert` keyword was off whenever this test ran them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asserts_disabled: Vec<u32>,
    /// Why a case failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub partly_skipped: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unwatched_child: bool,
    /// The runner left out some of its cases.
    #[serde(default, skip_serializing_if = "is_default")]
    pub partly_left_out: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unwatched: Option<Box<Unwatched>>,
    /// The file that the test is written in, if the probe named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Failure {
    pub at: Place,
    pub other_thread: bool,
    pub message: String,
}

/// What a probe saw when it looked at a value. It never holds the value itself.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub at: Place,
    pub sign: Sign,
    /// The name of the value's type, where the evidence gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
}

/// A definition that the runner saw and did not take for a test.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Uncollected {
    pub file: u32,
    pub name: String,
    pub why: String,
    #[serde(default)]
    pub obstacle: Obstacle,
}

impl Trace {
    /// Yields every hit of every test, so a place that several tests hit is repeated.
    pub fn hits_of_tests(&self) -> impl Iterator<Item = Place> {
        self.tests.iter().flat_map(|test| &test.hits).copied()
    }

    /// Adds a blind spot, and also lists it in `unobserved`.
    pub fn add_blind_spot(&mut self, spot: BlindSpot) {
        self.unobserved.entry(spot.cause.clone()).or_default().insert(spot.subject.clone());
        self.blind_spots.insert(spot);
    }

    pub fn has_blind_spot_in(&self, path: &str) -> bool {
        let first = BlindSpot { path: path.to_owned(), ..BlindSpot::default() };
        self.blind_spots.range(first..).next().is_some_and(|spot| spot.path == path)
    }

    /// Merges in another trace of the same model. The order of merging makes no difference.
    pub fn merge(&mut self, other: Trace) {
        self.scope.merge(other.scope);
        for (file, unwatched) in other.watched {
            self.watched.entry(file).or_default().extend(unwatched);
        }
        self.unowned.extend(other.unowned);
        self.partial |= other.partial;
        self.has_lost_records |= other.has_lost_records;
        self.uncollected.extend(other.uncollected);
        for (cause, subjects) in other.unobserved {
            self.unobserved.entry(cause).or_default().extend(subjects);
        }
        self.blind_spots.extend(other.blind_spots);
        self.left_out.extend(other.left_out);
        match (&mut self.mutation, other.mutation) {
            (Some(own), Some(other)) => own.merge(other),
            (own, other) => *own = own.take().or(other),
        }
        self.add_tests(other.tests);
        let tests = &self.tests;
        self.left_out.retain(|it| with_id(tests, &it.id).is_empty());
    }

    pub fn add_tests(&mut self, tests: Vec<Test>) {
        if tests.is_empty() {
            return;
        }
        self.tests.extend(tests);
        self.tests.sort_by(|a, b| a.key().cmp(&b.key()));
        self.tests.dedup_by(|later, first| {
            // A case that never began may have no path, so it joins the next test with its id.
            let same = later.id == first.id && (first.path.is_none() || later.path == first.path);
            if same {
                first.absorb(later);
            }
            same
        });
    }

    /// There can be several, because two packages may each have a test with the same id.
    pub fn tests_with_id(&self, id: &str) -> &[Test] {
        &self.tests[with_id(&self.tests, id)]
    }

    pub fn is_watched(&self, (file, point): Place) -> bool {
        self.watched.get(&file).is_some_and(|unwatched| !unwatched.contains(&point))
    }
}

impl Test {
    /// Identifies the test. The id is not enough, because two packages may use the same one.
    pub fn key(&self) -> (&str, Option<&str>) {
        (&self.id, self.path.as_deref())
    }

    pub fn outcome(&self) -> Outcome {
        self.outcomes.keys().next().copied().unwrap_or(Outcome::Unfinished)
    }

    pub fn is_green(&self) -> bool {
        self.outcomes.contains_key(&Outcome::Passed)
    }

    /// Whether some case, or part of one, did not run to a pass.
    pub fn was_cut_short(&self) -> bool {
        self.partly_skipped
            || self.partly_left_out
            || self.outcomes.keys().any(|outcome| *outcome != Outcome::Passed)
    }

    pub fn hit(&self, place: Place) -> bool {
        self.hits.binary_search(&place).is_ok()
    }

    fn ran_asserts_of(&self, file: u32) -> bool {
        !self.asserts_disabled.contains(&file) && self.hits.iter().any(|hit| hit.0 == file)
    }

    fn absorb(&mut self, other: &Test) {
        let mut disabled = self.asserts_disabled.clone();
        unite(&mut disabled, &other.asserts_disabled);
        disabled.retain(|file| !self.ran_asserts_of(*file) && !other.ran_asserts_of(*file));
        self.asserts_disabled = disabled;
        for (outcome, count) in &other.outcomes {
            let sum = self.outcomes.entry(*outcome).or_default();
            *sum = sum.saturating_add(*count);
        }
        unite(&mut self.bodies, &other.bodies);
        unite(&mut self.hits, &other.hits);
        unite(&mut self.failed_at, &other.failed_at);
        unite(&mut self.sightings, &other.sightings);
        unite(&mut self.failures, &other.failures);
        self.failures.dedup_by_key(|failure| (failure.at, failure.other_thread));
        self.message = self.message.take().into_iter().chain(other.message.clone()).min();
        self.path = self.path.take().into_iter().chain(other.path.clone()).min();
        self.partly_skipped |= other.partly_skipped;
        self.unwatched_child |= other.unwatched_child;
        self.partly_left_out &= other.partly_left_out;
        self.unwatched = self.unwatched.take().into_iter().chain(other.unwatched.clone()).min();
    }
}

/// Summarises the outcomes, as in "39 passed, 2 skipped".
pub fn outcomes<'a>(tests: impl IntoIterator<Item = &'a Test>) -> String {
    let counts = tests.into_iter().counts_by(Test::outcome);
    let words = |outcome: &Outcome| Some(format!("{} {}", counts.get(outcome)?, outcome.word()));
    Outcome::ALL.iter().filter_map(words).join(", ")
}

fn with_id(tests: &[Test], id: &str) -> std::ops::Range<usize> {
    let first = tests.partition_point(|test| test.id.as_str() < id);
    first..first + tests[first..].iter().take_while(|test| test.id == id).count()
}

fn unite<T: Ord + Clone>(sorted: &mut Vec<T>, more: &[T]) {
    sorted.extend_from_slice(more);
    sorted.sort();
    sorted.dedup();
}

#[cfg(test)]
mod tests;
