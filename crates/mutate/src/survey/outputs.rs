//! Finds what the tests wrote into the project. A test that checks such a file would pass on the
//! old copy, although the function that writes it is gone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use greenrot_harness::changes::tracked_files;
use greenrot_harness::files::write_atomically;
use ignore::{DirEntry, WalkBuilder};

use super::Survey;
use super::record::Time;

/// The clock of file times lags by up to a tick of the kernel.
const LAG: Time = 10_000;
/// What tools write while the tests run. A parallel build compiles one module as it tests another.
const NOT_OUTPUT: [&str; 12] = [
    ".git",
    "node_modules",
    "site-packages",
    "__pycache__",
    ".pytest_cache",
    ".hypothesis",
    ".coverage",
    ".gradle",
    "surefire-reports",
    "test-results",
    "classes",
    "test-classes",
];
const CANNOT_HIDE: &str =
    "its tests may be using files that the first run left, which this sandbox cannot hide";

/// A file or a folder, with the time at which it was made or last written.
pub type Output = (PathBuf, Time);

impl Survey {
    /// Each folder comes after what it holds. `memory` is a file in which to remember the outputs,
    /// because a test may write one only if it is missing.
    pub fn outputs(&self, root: &Path, memory: &Path) -> Vec<Output> {
        let earlier = std::fs::read(memory).unwrap_or_default();
        let earlier: BTreeSet<Output> = serde_json::from_slice(&earlier).unwrap_or_default();
        let output = |entry: DirEntry| {
            let metadata = entry.metadata().ok()?;
            let time = if metadata.is_dir() { metadata.created() } else { metadata.modified() };
            let output = (entry.into_path(), micros(time.ok()?)?);
            let is_new =
                self.periods.values().any(|(start, end)| (start - LAG..=*end).contains(&output.1));
            (is_new || earlier.contains(&output)).then_some(output)
        };
        let may_be_output = |entry: &DirEntry| {
            let extension = entry.path().extension().unwrap_or_default();
            !NOT_OUTPUT.iter().any(|it| entry.file_name() == *it)
                && !["jar", "py", "java"].iter().any(|it| extension == *it)
        };
        let walk =
            WalkBuilder::new(root).standard_filters(false).filter_entry(may_be_output).build();
        let mut outputs: Vec<_> = walk.flatten().filter_map(output).collect();
        if !outputs.is_empty() {
            let tracked = tracked_files(root);
            outputs.retain(|(path, _)| !tracked.contains(path));
        }
        outputs.reverse();
        // Without the memory, only a later run is the worse off.
        write_atomically(memory, &serde_json::to_vec(&outputs).unwrap_or_default()).ok();
        outputs
    }

    /// For a sandbox in which the outputs stay visible: the tests that made them prove nothing.
    pub fn doubt_the_makers_of(&mut self, outputs: &[Output]) {
        let has_made_one = |(start, end): (Time, Time)| {
            outputs.iter().any(|it| (start - LAG..=end).contains(&it.1))
        };
        let makers: Vec<_> = self.tests.iter().map(|test| has_made_one(test.period)).collect();
        for reach in self.reach.iter_mut().filter(|it| it.tests.iter().any(|test| makers[*test])) {
            reach.unwatched.get_or_insert_with(|| CANNOT_HIDE.to_owned());
        }
    }
}

fn micros(time: SystemTime) -> Option<Time> {
    time.duration_since(UNIX_EPOCH).ok()?.as_micros().try_into().ok()
}
