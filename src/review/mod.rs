//! From a verdict to what a team is told: its levels, its `allow` comments and its baseline.

mod allow;
mod baseline;
mod entry;
mod identity;
mod reach;
pub mod wording;

use serde::Serialize;

use crate::config::Levels;
use crate::run::Run;
use crate::trace::Unobserved;
use crate::verdict::{Finding, Level, Location, judge};
pub use allow::MARK as ALLOW_MARK;
pub use baseline::Baseline;
pub use entry::{Custom, Entry, Subject};
use reach::Reach;

pub struct Review {
    /// In the order of their paths and positions.
    pub entries: Vec<Entry>,
    /// Findings that the team knows of, and that fail no check.
    pub accepted: Vec<Accepted>,
    pub notices: Vec<Notice>,
    pub unobserved: Unobserved,
    /// The tests in the source that the runner did not report, each as `path::name`.
    pub left_out: Vec<String>,
}

pub struct Accepted {
    pub entry: Entry,
    pub by: Acceptance,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Acceptance {
    Baseline,
    /// An `allow` comment, with the reason that it gives.
    Comment(String),
}

/// Something to tidy up in the comments or the baseline. It fails no check.
pub struct Notice {
    pub kind: NoticeKind,
    /// The file of test code that it is about.
    pub path: String,
    /// The comment, if it is about one.
    pub at: Option<Location>,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoticeKind {
    InvalidAllow,
    UnusedAllow,
    StaleBaseline,
}

/// The findings of a run at their configured levels, less those that a comment allows.
pub fn findings(run: &Run, levels: &Levels) -> Vec<Finding> {
    let entries = Review::of(run, levels, Vec::new()).entries.into_iter();
    entries.filter_map(|entry| entry.finding().cloned()).collect()
}

impl Review {
    pub fn of(run: &Run, levels: &Levels, custom: Vec<Custom>) -> Self {
        let verdict = judge(&run.model, &run.trace);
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

    /// Every finding, be it accepted or not.
    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(self.accepted.iter().map(|accepted| &accepted.entry))
    }
}

impl NoticeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidAllow => "invalid-allow",
            Self::UnusedAllow => "unused-allow",
            Self::StaleBaseline => "stale-baseline",
        }
    }
}
