//! Applies a project's levels, `allow` comments and baseline to a verdict.

mod allow;
mod baseline;
mod entry;
mod identity;
mod reach;
mod result;
mod subject;

use greenrot_core::verdict::{Finding, Level, Verdict, judge};
use greenrot_harness::config::Levels;
use greenrot_harness::run::Run;

pub use baseline::Baseline;
pub use entry::Entry;
pub use result::{Acceptance, Notice, NoticeKind, Review};
pub use subject::Custom;
use subject::Subject;

/// The findings of a run at their configured levels, less those that a comment allows.
pub fn findings(run: &Run, levels: &Levels) -> Vec<Finding> {
    let entries = Review::of(run, levels, Vec::new()).entries.into_iter();
    entries.filter_map(|entry| entry.finding().cloned()).collect()
}

impl Review {
    pub fn of(run: &Run, levels: &Levels, custom: Vec<Custom>) -> Self {
        Self::of_verdict(judge(&run.model, &run.trace), run, levels, custom)
    }

    pub fn of_verdict(verdict: Verdict, run: &Run, levels: &Levels, custom: Vec<Custom>) -> Self {
        let builtin = verdict.findings.into_iter().map(Subject::Builtin);
        let subjects = builtin.chain(custom.into_iter().map(Subject::Custom));
        let mut review = Self {
            entries: Entry::all(&run.model, subjects.collect()),
            accepted: Vec::new(),
            notices: Vec::new(),
            unobserved: verdict.unobserved,
            left_out: verdict.left_out,
        };
        // Comments go first, so that switching a kind off does not make its comments unused.
        allow::apply(&mut review, run);
        review.entries.retain_mut(|entry| entry.take_level(levels));
        review.accepted.retain_mut(|accepted| accepted.entry.take_level(levels));
        review
    }

    pub fn has_any(&self, level: Level) -> bool {
        self.entries.iter().any(|entry| entry.level() >= level)
    }

    /// Every finding, whether it is accepted or not.
    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(self.accepted.iter().map(|accepted| &accepted.entry))
    }
}
