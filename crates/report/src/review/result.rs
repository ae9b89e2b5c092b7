//! What a review yields: the findings to report, the accepted ones, and things to tidy up.

use greenrot_core::trace::Unobserved;
use greenrot_core::verdict::Location;
use serde::Serialize;

use super::entry::Entry;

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

impl NoticeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidAllow => "invalid-allow",
            Self::UnusedAllow => "unused-allow",
            Self::StaleBaseline => "stale-baseline",
        }
    }
}
