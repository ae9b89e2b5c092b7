//! What a probe writes during the survey, a JSON object on each line.

use std::collections::BTreeMap;
use std::path::PathBuf;

use greenrot_core::trace::Outcome;
use serde::Deserialize;

use crate::catalog::Number;

/// Microseconds since 1970.
pub type Time = u64;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Record {
    Host(Host),
    Test(Case),
    /// These functions ran before the first test, as the code was loaded.
    Loaded {
        host: String,
        functions: Vec<Number>,
    },
    /// A function ran in a process that runs no test. It counts for the tests that were running.
    Child {
        time: Time,
        function: Number,
    },
    Returned {
        function: Number,
        class: String,
    },
    /// These functions were loaded, but the probe cannot replace them.
    Unwatched {
        functions: Vec<Number>,
        why: String,
    },
}

/// A process that ran tests, described so that it can be started again as a worker.
#[derive(Debug, Default, Clone, Deserialize)]
pub struct Host {
    /// Processes with the same name can run each other's tests.
    pub name: String,
    pub command: Vec<String>,
    pub dir: PathBuf,
    pub env: BTreeMap<String, String>,
    /// The start of an option that names the folder for temporary files, if TMPDIR does not do that.
    pub temp_option: Option<String>,
}

#[derive(Deserialize)]
pub struct Case {
    pub host: String,
    /// What a worker selects the case by.
    pub key: String,
    /// What reports call the test. All its cases share it.
    pub id: String,
    /// The end of the path of the test's file.
    pub path: Option<String>,
    pub outcome: Outcome,
    pub start: Time,
    pub end: Time,
    pub reached: Vec<Number>,
}
