//! Decides what each test asserts: everything observable, minus whatever varies between runs.

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;

use crate::api::Api;
use crate::case::TestCase;
use crate::difference::Change;
use crate::pool::Pool;
use crate::protocol::{Job, Outcome};
use crate::search::Candidate;
use crate::types::Primitive;

/// How many worlds each test runs in. A world has its own clock, random numbers and fresh classes.
const WORLDS: i32 = 7;
const LEAST_WORLDS: i32 = 2;
/// Extra worlds for tests that read the clock or draw random numbers.
const MORE_WORLDS: i32 = 100;
const MOST_PAIRS: usize = 2500;

#[derive(Deserialize, Debug, Clone, PartialEq)]
pub struct Note {
    pub variable: usize,
    /// Whether to assert at the end of the test, rather than right after the variable's statement.
    pub at_end: bool,
    /// The class that the variable must be cast to first.
    pub cast: Option<String>,
    /// What follows the variable's name, such as `.getItems().size()`.
    pub path: String,
    /// Whether the path ends in the size of a collection or map, or in an `Optional`'s presence.
    pub is_of_container: bool,
    pub is_primitive: bool,
    /// Whether the path calls a method that declares an exception.
    pub throws: bool,
    pub expected: Expected,
}

#[derive(Deserialize, Debug, Clone, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    Null,
    /// Anything but null.
    Some,
    Same(usize),
    Number(Primitive, i64),
    Text(String),
    /// A class, and one of its enum constants or `class`.
    Constant(String, String),
    /// The element type's keyword or `String`, and the elements.
    Array(String, Vec<Expected>),
    Length(usize),
    /// Any int with the sign of this one.
    Sign(i8),
    /// Equal to that variable. The flag says whether their hash codes agree, as they should.
    Equal(usize, bool),
    Unequal(usize),
    /// The items of a list.
    Items(Vec<Expected>),
    Called(Called),
}

/// The calls that a mock has received of one method.
#[derive(Deserialize, Debug, Clone, PartialEq)]
pub struct Called {
    pub method: String,
    /// The method's name and descriptor.
    pub key: String,
    pub times: usize,
    pub throws: bool,
    pub arguments: Vec<Argument>,
}

#[derive(Deserialize, Debug, Clone, PartialEq)]
pub struct Argument {
    /// `None` unless every call had the same value, and a test can name it.
    pub value: Option<Expected>,
    /// The source of a matcher that accepts any value.
    pub any: String,
}

impl Called {
    /// To verify a query would pin how the code works rather than what it does, and a count of
    /// calls with any arguments says too little.
    pub fn is_worth_verifying(&self) -> bool {
        const VERBS: [&str; 14] = [
            "get", "find", "is", "has", "count", "exists", "load", "read", "fetch", "list",
            "contains", "lookup", "search", "query",
        ];
        let is_query =
            !self.key.ends_with(")V") && VERBS.iter().any(|verb| self.method.starts_with(verb));
        let is_vague =
            self.times > 1 && self.arguments.first().is_some_and(|it| it.value.is_none());
        !is_query && !is_vague
    }
}

impl Expected {
    /// The variables that an assertion of this value names.
    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Same(other) | Self::Equal(other, _) | Self::Unequal(other) => vec![*other],
            Self::Items(items) => items.iter().flat_map(Self::variables).collect(),
            Self::Called(called) => {
                called.arguments.iter().flat_map(|it| &it.value).flat_map(Self::variables).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Note {
    pub fn called(&self) -> Option<&Called> {
        if let Expected::Called(called) = &self.expected { Some(called) } else { None }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.expected.variables().into_iter().chain([self.variable])
    }
}

#[derive(Deserialize, Default)]
struct Observed {
    notes: Vec<Note>,
    message: Option<String>,
    static_fields: Option<Vec<(String, String)>>,
}

pub struct CheckedTest {
    pub candidate: Rc<Candidate>,
    pub notes: Vec<Note>,
    /// The message of the exception that the last statement throws.
    pub message: Option<String>,
    /// The (class, name) of each static field that the test changes. `None` for deeper changes.
    pub static_fields: Option<Vec<(String, String)>>,
    /// Whether the test changes static state that the written suite cannot restore.
    pub leaves_state: bool,
    /// The change that the test shows, in a comparison with an earlier version.
    pub change: Option<Change>,
    /// The statement that the test is about.
    pub focus: usize,
    /// The variables whose objects the test leaves as they were made.
    pub unchanged: Vec<usize>,
    /// What each mock was asked, whether or not the test verifies it.
    pub calls: Vec<Note>,
    is_stable: bool,
}

impl CheckedTest {
    fn new(candidate: Rc<Candidate>, outcome: &Outcome) -> Self {
        let Observed { notes, message, static_fields } =
            serde_json::from_str(&outcome.observed).unwrap_or_default();
        // The first note on a method covers all its calls.
        let calls = notes.iter().filter_map(|note| Some((note, &note.called()?.key)));
        let calls =
            calls.unique_by(|(note, key)| (note.variable, *key)).map(|it| it.0.clone()).collect();
        let leaves_state = outcome.changed_statics && static_fields.is_none();
        Self {
            focus: candidate.test.len() - 1,
            unchanged: Vec::new(),
            calls,
            candidate,
            notes,
            message,
            static_fields,
            leaves_state,
            change: None,
            is_stable: true,
        }
    }

    /// The assertion on a statement's own result.
    pub fn result_note(&self, at: usize) -> Option<&Note> {
        self.notes.iter().find(|note| note.variable == at && !note.at_end)
    }

    pub fn has_equals_with_other_hash(&self) -> bool {
        self.notes.iter().any(|note| matches!(note.expected, Expected::Equal(_, false)))
    }

    fn job(&self, world: i32) -> Job<'_> {
        Job { observe: true, world, ..Job::of(&self.candidate.test) }
    }

    fn ends_alike(&self, outcome: &Outcome) -> bool {
        let class = |outcome: &Outcome| outcome.thrown().map(|thrown| thrown.class.clone());
        outcome.useful_length() == Some(self.candidate.test.len())
            && class(outcome) == class(&self.candidate.outcome)
    }

    /// Drops the assertions that this run contradicts.
    fn confirm(&mut self, outcome: &Outcome) {
        let Observed { notes, message, .. } =
            serde_json::from_str(&outcome.observed).unwrap_or_default();
        self.is_stable &= self.ends_alike(outcome);
        // Identity hashes are constant in the search, so only these runs can show a mismatch.
        for note in &mut self.notes {
            if let Expected::Equal(other, true) = note.expected {
                let breach = Note { expected: Expected::Equal(other, false), ..note.clone() };
                if notes.contains(&breach) {
                    *note = breach;
                }
            }
        }
        self.notes.retain(|note| notes.contains(note));
        self.calls.retain(|note| notes.contains(note));
        self.message = self.message.take().filter(|old| Some(old) == message.as_ref());
    }
}

/// Runs each test once, without checking stability. A test that cannot be written gives `None`.
pub fn first_look(
    pool: &mut Pool,
    api: &Api,
    tests: Vec<TestCase>,
) -> Result<Vec<Option<CheckedTest>>> {
    let jobs: Vec<_> = tests.iter().map(|test| Job { observe: true, ..Job::of(test) }).collect();
    let outcomes = pool.run(api, &jobs)?;
    let checked = |(test, outcome)| {
        let candidate = Rc::new(Candidate::new(test, outcome)?);
        Some(CheckedTest::new(Rc::clone(&candidate), &candidate.outcome))
    };
    Ok(tests.into_iter().zip(outcomes).map(checked).collect())
}

/// Returns the tests that always end the same way, with their stable assertions.
/// Once `is_late`, only the worlds that differ in time zone and locale are tried.
pub fn observe(
    pool: &mut Pool,
    api: &Api,
    suite: Vec<Rc<Candidate>>,
    is_late: &dyn Fn() -> bool,
) -> Result<Vec<CheckedTest>> {
    let jobs: Vec<_> = suite.iter().map(|it| Job { observe: true, ..Job::of(&it.test) }).collect();
    let first = pool.run(api, &jobs)?;
    let mut tests: Vec<_> =
        suite.into_iter().zip(&first).map(|(it, end)| CheckedTest::new(it, end)).collect();
    let mut witness = pool.witness()?;
    // Skip tests that leave state behind. They are never written, and would disturb the others.
    let all: Vec<usize> = (0..tests.len()).filter(|index| !tests[*index].leaves_state).collect();
    let those = |has: fn(&Outcome) -> bool| -> Vec<usize> {
        all.iter().copied().filter(|index| has(&first[*index])).collect()
    };
    let (chancy, changers) = (those(|it| it.consulted_world), those(|it| it.changed_statics));

    let mut run = |tests: &mut Vec<CheckedTest>, plan: Vec<(usize, i32, bool)>| -> Result<()> {
        let mut jobs: Vec<Job> = plan
            .iter()
            .map(|&(index, world, keep_statics)| Job { keep_statics, ..tests[index].job(world) })
            .collect();
        jobs.iter_mut().take(1).for_each(|job| job.fresh_classes = true);
        let outcomes = witness.run(api, &jobs)?;
        plan.iter().zip(outcomes).for_each(|(step, outcome)| tests[step.0].confirm(&outcome));
        Ok(())
    };
    for world in (1..=WORLDS).take_while(|world| *world <= LEAST_WORLDS || !is_late()) {
        run(&mut tests, all.iter().map(|index| (*index, world, false)).collect())?;
    }
    // Keep static state between runs, so that a static random generator advances too.
    let more = (WORLDS..WORLDS + MORE_WORLDS)
        .flat_map(|world| chancy.iter().map(move |it| (*it, world, true)));
    run(&mut tests, more.collect())?;

    // Written tests share a JVM whose state is not fully reset, so each must pass after any other.
    let followers = (MOST_PAIRS / changers.len().max(1)).min(all.len());
    let firsts = changers.iter().flat_map(|first| std::iter::repeat_n(first, followers));
    let pairs = firsts.zip(all.iter().cycle());
    let pairs = pairs.flat_map(|(first, second)| [(*first, 0, true), (*second, 0, false)]);
    run(&mut tests, pairs.collect())?;
    if !changers.is_empty() {
        let there_and_back = all.iter().chain(all.iter().rev()).chain(&all);
        run(&mut tests, there_and_back.map(|index| (*index, 0, true)).collect())?;
    }
    tests.retain(|test| test.is_stable);
    Ok(tests)
}
