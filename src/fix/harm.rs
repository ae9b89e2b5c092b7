//! What a rerun shows that the edits broke.

use std::collections::BTreeSet;

use super::Mode;
use super::plan::Change;
use crate::run::Run;
use crate::trace::{Outcome, Test};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Test(String),
    Command,
}

#[derive(Debug, Clone)]
pub enum Harm {
    Fails {
        test: String,
        message: Option<String>,
    },
    IsSkipped {
        test: String,
    },
    IsMissing {
        test: String,
    },
    /// How the command failed, where it used to succeed and no test accounts for that.
    CommandFails(String),
    /// The compiler refused an edited file, and the command went on with its old build.
    DoesNotCompile,
}

impl Harm {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Fails { test, .. } | Self::IsSkipped { test } | Self::IsMissing { test } => {
                Subject::Test(test.clone())
            }
            Self::CommandFails(_) | Self::DoesNotCompile => Subject::Command,
        }
    }
}

pub fn find_test<'a>(run: &'a Run, id: &str) -> Option<&'a Test> {
    let tests = &run.trace.tests;
    tests.binary_search_by(|test| test.id.as_str().cmp(id)).ok().map(|position| &tests[position])
}

/// How many of a test's cases failed, or never ended.
pub fn red_cases(test: &Test) -> u32 {
    [Outcome::Failed, Outcome::Unfinished].iter().filter_map(|it| test.outcomes.get(it)).sum()
}

/// The tests that a change is meant to affect: its finding's, and those that it brought to light.
pub fn tests_of(change: &Change, before: &Run, after: &Run) -> Vec<String> {
    let Some(name) = &change.repair.new_test else { return change.target.tests.clone() };
    let path = &change.target.identity.path;
    let is_in_file = |test: &Test| match (&test.path, test.bodies.first()) {
        (Some(own), _) => own == path,
        (None, Some(body)) => after.model.files[body.file as usize].path == *path,
        (None, None) => true,
    };
    let is_named =
        |id: &str| id.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == name);
    let new = after.trace.tests.iter().filter(|test| find_test(before, &test.id).is_none());
    let new: Vec<_> = new.filter(|test| is_named(&test.id)).collect();
    // A class's tests may all be inherited from another file.
    let any_in_file = new.iter().any(|test| is_in_file(test));
    new.into_iter().filter(|it| !any_in_file || is_in_file(it)).map(|it| it.id.clone()).collect()
}

/// `wanted`: the tests of `before` that were to run again.
pub fn harms(
    before: &Run,
    after: &Run,
    wanted: &BTreeSet<String>,
    changes: &[&Change],
) -> Vec<Harm> {
    let tests = |mode| -> BTreeSet<String> {
        let changes = changes.iter().filter(|change| change.mode == Some(mode));
        changes.flat_map(|change| tests_of(change, before, after)).collect()
    };
    let (woken, fixed) = (tests(Mode::Wake), tests(Mode::Fix));
    let is_red = |id: &String| find_test(after, id).is_some_and(|test| red_cases(test) > 0);
    let woken_is_red = woken.iter().any(is_red);
    let mut harms = Vec::new();
    for old in &before.trace.tests {
        let test = old.id.clone();
        match find_test(after, &old.id) {
            Some(_) if woken.contains(&test) => {}
            Some(new) if red_cases(new) > red_cases(old) => {
                harms.push(Harm::Fails { test, message: new.message.clone() });
            }
            Some(new) if old.is_green() && !new.is_green() && !fixed.contains(&test) => {
                harms.push(Harm::IsSkipped { test });
            }
            // A build may stop at its first red test, and that is no fault of the edit.
            None if woken_is_red && !lost_its_file(old, after, changes) => {}
            None if old.is_green() && wanted.contains(&test) => {
                harms.push(Harm::IsMissing { test })
            }
            _ => {}
        }
    }
    if let (None, Some(failure)) = (&before.failure, &after.failure)
        && !after.trace.tests.iter().any(|test| red_cases(test) > 0)
    {
        harms.push(Harm::CommandFails(failure.clone()));
    }
    harms
}

/// Whether the test's file was edited, and none of its tests ran after that.
fn lost_its_file(test: &Test, after: &Run, changes: &[&Change]) -> bool {
    changes.iter().any(|change| test.path.as_ref() == Some(&change.target.identity.path))
        && !after.trace.tests.iter().any(|other| other.path == test.path)
}

/// Whether the file's tests ran, but not from its present text: the command does not compile it.
pub fn ran_an_older_build(before: &Run, after: &Run, path: &str) -> bool {
    let is_unobserved = |run: &Run| run.trace.unobserved.values().any(|it| it.contains(path));
    is_unobserved(after) && !is_unobserved(before)
}

/// The lines of a command's output that speak of an error.
pub fn error_lines(output: &[u8]) -> Vec<String> {
    let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(output)).to_string();
    let is_a_rule = |line: &str| line.starts_with(['=', '_', '!']);
    let lines =
        plain.lines().filter(|it| it.to_ascii_lowercase().contains("error") && !is_a_rule(it));
    lines.map(|line| line.trim().chars().take(400).collect()).collect()
}

/// Whether a line names the file as a compiler does, with a position after it.
pub fn is_about(line: &str, path: &str) -> bool {
    line.contains(&format!("{}:", path.rsplit('/').next().unwrap_or(path)))
}
