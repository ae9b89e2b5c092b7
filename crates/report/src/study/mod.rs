//! Counts findings over many projects, in the terms of Aranega et al., "Rotten green tests in Java,
//! Pharo and Python". Configured levels, `allow` comments and baselines do not affect the counts.

mod census;
mod distance;
mod table;
mod topics;

use greenrot_core::verdict::Level;
use greenrot_harness::run::Run;

use census::Census;
pub use topics::Topic;

#[derive(Default)]
pub struct Study {
    /// One for each language of each project.
    censuses: Vec<Census>,
    projects: usize,
}

impl Study {
    /// Counts the findings at or above `level`.
    pub fn add(&mut self, name: &str, run: &Run, level: Level) {
        self.censuses.extend(census::take(self.projects, name, run, level));
        self.projects += 1;
    }
}
