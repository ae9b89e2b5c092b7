//! Compares a rerun with the run before it, to find what the edits broke.

use std::collections::BTreeSet;

use greenrot_core::verdict::Applicability;
use greenrot_harness::run::Run;

use super::change::Change;
use super::effect::Effect;
use super::test_keys::{Key, find_test, key, red_cases, turned_red};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Test(Key),
    Command,
}

#[derive(Debug, Clone)]
pub enum Regression {
    /// A test now fails, and not at an assertion that an edit woke.
    Fails {
        test: Key,
        message: Option<String>,
        /// Whether the test raised an error, rather than failing an assertion.
        is_error: bool,
    },
    IsSkipped {
        test: Key,
    },
    IsMissing {
        test: Key,
    },
    /// The command used to succeed and now fails in this way, although no test failed.
    CommandFails(String),
    /// The compiler refused an edited file.
    DoesNotCompile,
}

impl Regression {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Fails { test, .. } | Self::IsSkipped { test } | Self::IsMissing { test } => {
                Subject::Test(test.clone())
            }
            Self::CommandFails(_) | Self::DoesNotCompile => Subject::Command,
        }
    }
}

/// Lists what got worse. `wanted` holds the ids of the tests that should have been rerun.
pub fn regressions(
    before: &Run,
    after: &Run,
    wanted: &BTreeSet<String>,
    changes: &[(&Change, &Effect)],
) -> Vec<Regression> {
    let effects =
        changes.iter().filter(|(it, _)| it.applicability.is_some()).map(|(_, effect)| effect);
    let meant: BTreeSet<_> = effects.flat_map(|effect| &effect.tests).collect();
    let woken = changes.iter().filter(|(it, _)| it.applicability == Some(Applicability::Wake));
    let exposed: BTreeSet<_> = woken.flat_map(|(_, effect)| &effect.exposed).collect();
    let mut regressions = Vec::new();
    for new in turned_red(before, after) {
        let (test, message) = (key(new), new.message.clone());
        let is_known = meant.contains(&test) || find_test(before, &test).is_some();
        if is_known && !exposed.contains(&test) {
            regressions.push(Regression::Fails {
                test,
                message,
                is_error: new.failed_at.is_empty(),
            });
        }
    }
    let edited: BTreeSet<_> = changes.iter().map(|it| &it.0.target.identity.path).collect();
    let loaded: BTreeSet<_> = after.trace.tests.iter().flat_map(|test| &test.path).collect();
    for old in before.trace.tests.iter().filter(|test| test.is_green()) {
        let test = key(old);
        let lost_its_file = old.path.iter().any(|it| edited.contains(it) && !loaded.contains(it));
        match find_test(after, &test) {
            Some(new) if !new.is_green() && red_cases(new) == 0 && !meant.contains(&test) => {
                regressions.push(Regression::IsSkipped { test });
            }
            // A build may stop at its first red test, and that is no fault of the edit.
            None if wanted.contains(&old.id) && (exposed.is_empty() || lost_its_file) => {
                regressions.push(Regression::IsMissing { test })
            }
            _ => {}
        }
    }
    if let (None, Some(failure)) = (&before.failure, &after.failure)
        && !after.trace.tests.iter().any(|test| red_cases(test) > 0)
    {
        regressions.push(Regression::CommandFails(failure.clone()));
    }
    regressions
}

/// Whether the file's tests ran from a stale build, because the command does not compile it.
pub fn ran_an_older_build(before: &Run, after: &Run, path: &str) -> bool {
    let is_unobserved = |run: &Run| run.trace.unobserved.values().any(|it| it.contains(path));
    is_unobserved(after) && !is_unobserved(before)
}

/// The first line of the output that mentions an error, preferably in this file. The line is only
/// shown to the user, and decides nothing.
pub fn line_to_quote<'a>(output: &'a str, path: &str) -> Option<&'a str> {
    let is_a_rule = |line: &str| line.starts_with(['=', '_', '!']);
    let lines =
        output.lines().filter(|it| it.to_ascii_lowercase().contains("error") && !is_a_rule(it));
    let place = format!("{}:", path.rsplit('/').next().unwrap_or(path));
    lines.min_by_key(|line| !line.contains(&place)).map(str::trim)
}
