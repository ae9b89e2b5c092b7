//! What the server keeps for each project that has open files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use greenrot_harness::config::Configuration;

use crate::snapshot::{Judged, Snapshot, Stamps};

#[derive(Default)]
pub struct Workspace {
    pub snapshot: Option<Arc<Snapshot>>,
    /// The tests that were run from the editor since the last run, oldest first.
    pub checks: Vec<Judged>,
    pub needs_a_snapshot: bool,
    pub is_taking_a_snapshot: bool,
    /// What was last said to be wrong with the project. It is said only once.
    pub problem: Option<String>,
    /// The times that the latest snapshot started from.
    pub stamps: Option<Stamps>,
    baseline: Option<PathBuf>,
}

impl Workspace {
    pub fn stamps_now(&self, root: &Path) -> Stamps {
        Stamps::of(root, self.baseline.as_deref())
    }

    /// Returns the snapshot that the new one follows.
    pub fn begin_snapshot(&mut self, root: &Path) -> Option<Arc<Snapshot>> {
        (self.needs_a_snapshot, self.is_taking_a_snapshot) = (false, true);
        self.baseline = Configuration::of(root).ok().and_then(|it| it.baseline);
        self.stamps = Some(self.stamps_now(root));
        self.snapshot.clone()
    }

    /// Keeps the earlier snapshot if the new one failed. Returns a problem that is news.
    pub fn adopt(&mut self, snapshot: Result<Arc<Snapshot>>) -> Option<String> {
        self.is_taking_a_snapshot = false;
        let problem = match snapshot {
            Ok(new) => {
                if self.snapshot.as_ref().is_some_and(|old| old.last_run_time != new.last_run_time)
                {
                    self.checks.clear();
                }
                self.snapshot.insert(new).warning.clone()
            }
            Err(error) => Some(format!("{error:#}")),
        };
        let is_news = problem != std::mem::replace(&mut self.problem, problem.clone());
        problem.filter(|_| is_news)
    }
}
