//! Which tests an edit can affect.

use std::collections::BTreeSet;

use super::plan::Change;
use crate::model::{Function, Role};
use crate::run::Run;
use crate::trace::Test;

/// Whether a test is written in one of these files, or ran code of one. The whole file counts,
/// and not just the edited function: its tests share imports, state and line numbers.
pub fn touches(run: &Run, test: &Test, paths: &BTreeSet<String>) -> bool {
    let mut files: Vec<_> = test.hits.iter().map(|(file, _)| *file).collect();
    files.dedup();
    files.extend(test.bodies.iter().map(|body| body.file));
    test.path.as_ref().is_some_and(|path| paths.contains(path))
        || files.into_iter().any(|file| paths.contains(&run.model.files[file as usize].path))
}

/// Whether a test ran code that no probe saw, which may have been any.
pub fn is_opaque(test: &Test) -> bool {
    test.unwatched_child || (test.is_green() && test.bodies.is_empty())
}

/// Whether the change is to code that runs on behalf of tests which the trace cannot name.
pub fn reaches_any_test(run: &Run, change: &Change) -> bool {
    holders(run, change).any(|function| {
        let is_unowned = |point| run.trace.unowned.contains(&(change.target.file, point));
        function.role == Role::SharedFixture || function.body.entry.is_some_and(is_unowned)
    })
}

/// Whether the test entered a function that the change edits.
pub fn entered(run: &Run, test: &Test, change: &Change) -> bool {
    let mut entries = holders(run, change).filter_map(|function| function.body.entry);
    entries.any(|point| test.hit((change.target.file, point)))
}

fn holders<'a>(run: &'a Run, change: &'a Change) -> impl Iterator<Item = &'a Function> {
    let functions = &run.model.files[change.target.file as usize].functions;
    functions.iter().filter(|function| function.span.contains(change.target.span))
}
