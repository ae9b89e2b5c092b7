//! What a rerun shows that the edits broke.

use std::collections::BTreeSet;

use super::Mode;
use super::effect::Effect;
use super::plan::Change;
use crate::run::Run;
use crate::trace::{Outcome, Test};

/// `Test::key`, to keep from one run to the next.
pub type Key = (String, Option<String>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Test(Key),
    Command,
}

#[derive(Debug, Clone)]
pub enum Harm {
    /// A test has turned red, and not at an assertion that was woken.
    Fails {
        test: Key,
        message: Option<String>,
        /// What failed is no assertion at all.
        is_error: bool,
    },
    IsSkipped {
        test: Key,
    },
    IsMissing {
        test: Key,
    },
    /// How the command failed, where it used to succeed and no test accounts for that.
    CommandFails(String),
    /// The compiler refused an edited file.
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

pub fn key(test: &Test) -> Key {
    let (id, path) = test.key();
    (id.to_owned(), path.map(String::from))
}

/// A test that no probe could watch may have lost its path, and is then known by its id.
pub fn find_test<'a>(run: &'a Run, (id, path): &Key) -> Option<&'a Test> {
    let namesakes = run.trace.tests_with_id(id);
    let exact = namesakes.iter().find(|test| test.path == *path);
    exact.or_else(|| namesakes.iter().find(|test| test.path.is_none() || path.is_none()))
}

/// How many of a test's cases failed, or never ended.
pub fn red_cases(test: &Test) -> u32 {
    [Outcome::Failed, Outcome::Unfinished].iter().filter_map(|it| test.outcomes.get(it)).sum()
}

/// The tests that have more red cases than before.
pub fn turned_red<'a>(before: &'a Run, after: &'a Run) -> impl Iterator<Item = &'a Test> {
    let earlier = |test: &Test| find_test(before, &key(test)).map_or(0, red_cases);
    after.trace.tests.iter().filter(move |test| red_cases(test) > earlier(test))
}

/// `wanted`: the ids of the tests of `before` that were to run again.
pub fn harms(
    before: &Run,
    after: &Run,
    wanted: &BTreeSet<String>,
    changes: &[(&Change, &Effect)],
) -> Vec<Harm> {
    let effects = changes.iter().filter(|(it, _)| it.mode.is_some()).map(|(_, effect)| effect);
    let meant: BTreeSet<_> = effects.flat_map(|effect| &effect.tests).collect();
    let woken = changes.iter().filter(|(it, _)| it.mode == Some(Mode::Wake));
    let exposed: BTreeSet<_> = woken.flat_map(|(_, effect)| &effect.exposed).collect();
    let mut harms = Vec::new();
    for new in turned_red(before, after) {
        let (test, message) = (key(new), new.message.clone());
        let is_known = meant.contains(&test) || find_test(before, &test).is_some();
        if is_known && !exposed.contains(&test) {
            harms.push(Harm::Fails { test, message, is_error: new.failed_at.is_empty() });
        }
    }
    let edited: BTreeSet<_> = changes.iter().map(|it| &it.0.target.identity.path).collect();
    let loaded: BTreeSet<_> = after.trace.tests.iter().flat_map(|test| &test.path).collect();
    for old in before.trace.tests.iter().filter(|test| test.is_green()) {
        let test = key(old);
        let lost_its_file = old.path.iter().any(|it| edited.contains(it) && !loaded.contains(it));
        match find_test(after, &test) {
            Some(new) if !new.is_green() && red_cases(new) == 0 && !meant.contains(&test) => {
                harms.push(Harm::IsSkipped { test });
            }
            // A build may stop at its first red test, and that is no fault of the edit.
            None if wanted.contains(&old.id) && (exposed.is_empty() || lost_its_file) => {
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

/// The number of the line of this file that a compiler's message is about.
pub fn line_number(message: &str, path: &str) -> Option<u32> {
    let (_, position) = message.split_once(&format!("{}:", path.rsplit('/').next()?))?;
    position.trim_start_matches('[').split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
