//! Which tests an edit can affect.

use std::collections::BTreeSet;

use greenrot_core::trace::Test;
use greenrot_harness::run::Run;

use super::change::Change;

/// Whether a test is written in one of these files, or ran code of one. The whole file counts,
/// and not just the edited function: its tests share imports, state and line numbers.
pub fn touches(run: &Run, test: &Test, paths: &BTreeSet<String>) -> bool {
    let mut files: Vec<_> = test.hits.iter().map(|(file, _)| *file).collect();
    files.dedup();
    files.extend(test.bodies.iter().map(|body| body.file));
    test.path.as_ref().is_some_and(|path| paths.contains(path))
        || files.into_iter().any(|file| paths.contains(&run.model.files[file as usize].path))
}

/// Whether a test ran code that no probe saw, so that any edit could affect it.
pub fn is_opaque(test: &Test) -> bool {
    test.unwatched_child || (test.is_green() && test.bodies.is_empty())
}

/// Whether the change edits shared code, such as a fixture, that no single test accounts for.
pub fn reaches_any_test(run: &Run, change: &Change) -> bool {
    let is_unowned = |point| run.trace.unowned.contains(&(change.target.file, point));
    change.target.is_in_shared_fixture || change.target.entry.is_some_and(is_unowned)
}

/// Whether the test entered the function that the change edits.
pub fn entered(test: &Test, change: &Change) -> bool {
    change.target.entry.is_some_and(|point| test.hit((change.target.file, point)))
}
