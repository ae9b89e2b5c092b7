//! Follows a test from one run to the next.

use greenrot_core::trace::Test;
use greenrot_core::trace::record::Outcome;
use greenrot_harness::run::Run;

/// An owned `Test::key`, which identifies a test across runs.
pub type Key = (String, Option<String>);

pub fn key(test: &Test) -> Key {
    let (id, path) = test.key();
    (id.to_owned(), path.map(String::from))
}

/// Finds a test by id and path, or by id alone, since an unwatched test may have no path.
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
