//! The records that probes write: one JSON object a line, one file a process.
//!
//! `docs/trace-format.md` describes them for the authors of probes.

use serde::{Deserialize, Serialize};

use crate::model::Obstacle;

/// The newest version of the format that this release reads.
pub const FORMAT: u32 = 1;

/// A point of a file, plus the `base` that this process's `file` record gave that file.
pub type Hit = u64;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Record {
    /// The first record of each file.
    Process { format: u32 },
    /// Every point of this version of the file is watched in this process, except `unwatched`.
    File {
        path: String,
        hash: String,
        base: Hit,
        #[serde(default)]
        unwatched: Vec<u32>,
        #[serde(default)]
        asserts_disabled: bool,
    },
    /// One case of a test begins. `case` is unique in the whole run.
    Start {
        case: String,
        test: String,
        #[serde(default)]
        body: Vec<BodyHint>,
        /// Why the probe cannot watch this test of the project.
        unwatched: Option<String>,
        /// What the user can do about that.
        help: Option<String>,
    },
    /// The runner collected this test, and left out all or some of its cases.
    LeftOut {
        test: String,
        #[serde(default)]
        body: Vec<BodyHint>,
    },
    /// Points that were hit, and by which case if that is clear.
    Hits { case: Option<String>, hits: Vec<Hit> },
    /// An assertion or a `fail` failed, and its site did not pass later in the case.
    Failure {
        case: String,
        at: Hit,
        message: String,
        #[serde(default)]
        other_thread: bool,
    },
    /// The site of an earlier `failure` has begun again, which takes that failure back.
    Retry { case: String, at: Hit },
    End {
        case: String,
        outcome: Outcome,
        #[serde(default)]
        hits: Vec<Hit>,
        /// Why it did not pass.
        message: Option<String>,
        /// A part of it, such as a subtest, was skipped.
        #[serde(default)]
        partly_skipped: bool,
        /// It ran a process that no probe watched.
        #[serde(default)]
        unwatched_child: bool,
    },
    /// The runner left out tests that it does not name, as when it stops early.
    Partial {},
    /// The runner saw this definition and does not take it for a test.
    Uncollected {
        path: String,
        name: String,
        why: String,
        #[serde(default)]
        obstacle: Obstacle,
    },
    /// Something that the probe could not watch.
    Unobserved {
        subject: String,
        cause: String,
        /// The project's file that holds it.
        path: Option<String>,
        help: Option<String>,
        /// No test that ran is the worse for it, so it is counted and is no finding.
        #[serde(default)]
        harmless: bool,
    },
    /// A record of a later release, which this one can do without.
    #[serde(other)]
    Unknown,
}

impl Record {
    pub fn unobserved(subject: &str, cause: &str, help: Option<&str>) -> Self {
        let (subject, cause, help) = (subject.into(), cause.into(), help.map(String::from));
        Self::Unobserved { subject, cause, help, path: None, harmless: false }
    }
}

/// Where a test's body may be. The first hint that names a function of the model holds.
#[derive(Debug, Deserialize)]
pub struct BodyHint {
    pub path: String,
    /// The function's index in its file.
    pub index: Option<u32>,
    /// Its name in the model. Of several namesakes, the last one.
    pub name: Option<String>,
    /// A line from the start of its definition to its name.
    pub line: Option<u32>,
}

/// How a case ended. Of a test's cases, the one listed first gives the test its outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Failed,
    /// It started, and its process left no record of its end.
    Unfinished,
    Passed,
    ExpectedFailure,
    Skipped,
}

impl Outcome {
    /// In the order in which summaries give them.
    pub const ALL: [Self; 5] =
        [Self::Passed, Self::Failed, Self::Unfinished, Self::Skipped, Self::ExpectedFailure];

    /// What follows a number of tests.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unfinished => "unfinished",
            Self::Skipped => "skipped",
            Self::ExpectedFailure => "expected to fail",
        }
    }
}
