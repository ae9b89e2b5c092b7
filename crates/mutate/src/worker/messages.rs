//! What greenrot and a worker say to each other, a JSON object on each line.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Request<'a> {
    /// Runs tests, with the mutants that are in the worker's `mutants` file.
    Run(Job<'a>),
    /// Ends the job at once. A worker that cannot do that exits.
    Stop,
}

#[derive(Serialize)]
pub struct Job<'a> {
    pub tests: Vec<Selected<'a>>,
    /// If this is set, the job is the whole suite but for these tests.
    pub all_but: Option<Vec<&'a str>>,
    pub stop_at_failure: bool,
    /// No job follows, so the worker need not keep itself clean.
    pub last: bool,
}

#[derive(Serialize)]
pub struct Selected<'a> {
    pub key: &'a str,
    /// How long a test may go on once it has called the mutant very often, which an endless loop does.
    pub spin_millis: u128,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Event {
    /// The worker has started, or has ended its job. With `failed`, something went wrong outside
    /// the reported tests, such as an import or a crash.
    Ready {
        #[serde(default)]
        failed: bool,
    },
    Began {
        key: String,
    },
    Passed {
        key: String,
    },
    Failed {
        key: String,
    },
}
