//! Divides the budget among the stages that choose a small suite.

use std::time::{Duration, Instant};

use crate::progress::Progress;
use crate::settings::Budget;

/// The share of a time budget that the search for coverage takes.
pub const COVERAGE_SHARE: f64 = 0.4;
/// With a budget in evaluations, one test is run on mutants for this many in the search.
const EVALUATIONS_PER_ASSAY: u64 = 10;
const LEAST_ASSAYS: u64 = 500;

pub struct Schedule<'a> {
    pub budget: Budget,
    pub started: Instant,
    pub progress: &'a Progress,
}

/// The end of one stage.
pub struct Deadline<'a> {
    /// Until then the stage goes on even after Ctrl-C, since without it there would be no suite.
    earliest: Instant,
    /// `None` with a budget in evaluations, where nothing may depend on the clock.
    latest: Option<Instant>,
    progress: &'a Progress,
}

impl Schedule<'_> {
    /// A stage that ends when this share of the budget is spent, but takes `least` if it needs to.
    pub fn until(&self, share: f64, least: Duration) -> Deadline<'_> {
        let latest = match self.budget {
            Budget::Time(time) => Some(self.started + time.mul_f64(share)),
            Budget::Evaluations(_) => None,
        };
        Deadline { earliest: Instant::now() + least, latest, progress: self.progress }
    }

    /// How many new tests may be tried on the surviving mutants.
    pub fn most_assays(&self) -> u64 {
        match self.budget {
            Budget::Time(_) => u64::MAX,
            Budget::Evaluations(count) => LEAST_ASSAYS.max(count / EVALUATIONS_PER_ASSAY),
        }
    }

    pub fn spent(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => self.started.elapsed().div_duration_f64(time),
            Budget::Evaluations(_) => 1.0,
        }
    }
}

impl Deadline<'_> {
    pub fn has_passed(&self) -> bool {
        let now = Instant::now();
        now >= self.earliest
            && (self.progress.is_interrupted() || self.latest.is_some_and(|latest| now >= latest))
    }
}
