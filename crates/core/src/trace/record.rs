//! The records that probes write. Each process writes one file, with one JSON object per line.
//!
//! `docs/trace-format.md` describes them for the authors of probes.

use serde::{Deserialize, Serialize};

use crate::model::{Obstacle, Sign};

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
        /// What the user can do to get the test watched.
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
    /// The site of an earlier `failure` is running again, which withdraws that failure.
    Retry { case: String, at: Hit },
    /// The probe looked at a value for a suspicion, and saw this sign. `class` names its type.
    Sighting { case: String, at: Hit, sign: Sign, class: Option<String> },
    End {
        case: String,
        outcome: Outcome,
        #[serde(default)]
        hits: Vec<Hit>,
        /// Why the case did not pass.
        message: Option<String>,
        /// A part of the case, such as a subtest, was skipped.
        #[serde(default)]
        partly_skipped: bool,
        /// The case started a process that no probe watched.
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
        /// The project's file that holds the subject.
        path: Option<String>,
        help: Option<String>,
        /// No test that ran is affected, so this is counted but does not become a finding.
        #[serde(default)]
        harmless: bool,
    },
    /// A type of record that a later release added. It is ignored.
    #[serde(other)]
    Unknown,
}

impl Record {
    pub fn unobserved(subject: &str, cause: &str, help: Option<&str>) -> Self {
        let (subject, cause, help) = (subject.into(), cause.into(), help.map(String::from));
        Self::Unobserved { subject, cause, help, path: None, harmless: false }
    }
}

/// Where a test's body may be. The first hint that matches a function of the model wins.
#[derive(Debug, Deserialize)]
pub struct BodyHint {
    pub path: String,
    /// The function's index in its file.
    pub index: Option<u32>,
    /// The function's name in the model. If several have that name, the last one is meant.
    pub name: Option<String>,
    /// Any line from the start of the function's definition, such as a decorator, to its name.
    pub line: Option<u32>,
}

/// How a case ended. If a test's cases differ, the variant that is listed first here wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Failed,
    /// The case started, but its process never recorded an end.
    Unfinished,
    Passed,
    ExpectedFailure,
    Skipped,
}

impl Outcome {
    /// Every outcome, in the order that summaries use.
    pub const ALL: [Self; 5] =
        [Self::Passed, Self::Failed, Self::Unfinished, Self::Skipped, Self::ExpectedFailure];

    /// The words that follow a count of tests, as in "2 skipped".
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
