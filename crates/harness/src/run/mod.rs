//! A run holds everything needed to judge a test command again, on any machine.

mod merge;
mod migration;
mod secrets;
mod shards;
mod state;
mod stored;

use std::path::Path;

use greenrot_core::model::Model;
use greenrot_core::trace::Trace;
use serde::{Deserialize, Serialize};

use crate::config::Levels;
pub use merge::merge;
pub use secrets::masked;
pub use state::{Lock, StateFolder};
pub use stored::is_a_run;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The test command, as the user gave it or as it was detected, without its secrets.
    pub command: Vec<String>,
    /// How the command failed, if it did: "exited with status 1".
    pub failure: Option<String>,
    pub model: Model,
    pub trace: Trace,
}

/// What a report needs to know of the project, for when the checkout is not at hand.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The name of the project's folder.
    pub project: String,
    /// The path from the git repository's root to the project. It is empty, or ends in `/`.
    pub prefix: String,
    pub levels: Levels,
    /// How many runs were merged into this one, or 0 if it is not a merged run.
    pub merged: u32,
    /// The runs that were merged, or just this run. It is empty in a run saved by greenrot 0.1.0.
    pub parts: Vec<Part>,
}

/// One execution of a test command.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    /// The file that this part was merged from. It is empty if the run was not merged.
    pub name: String,
    /// The test command, with its secrets masked.
    pub command: Vec<String>,
    /// When the command ended, in RFC 3339 and UTC.
    pub date: Option<String>,
}

/// A run that was read from a file.
#[derive(Debug, Clone, PartialEq)]
pub struct Loaded {
    /// The name that messages use for this run.
    pub name: String,
    /// The version of greenrot that wrote it.
    pub version: String,
    pub origin: Origin,
    pub run: Run,
}

impl Origin {
    pub fn of(root: &Path, levels: &Levels) -> Self {
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        let way = repository.and_then(|repository| root.strip_prefix(repository).ok());
        let folders = way.into_iter().flatten().map(|name| format!("{}/", name.display()));
        Self {
            project: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            prefix: folders.collect(),
            levels: levels.clone(),
            merged: 0,
            parts: Vec::new(),
        }
    }

    /// Records the command and the time of a run that has just ended.
    pub fn dated(self, run: &Run) -> Self {
        let date = humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string();
        let part = Part { name: String::new(), command: run.command.clone(), date: Some(date) };
        Self { parts: vec![part], ..self }
    }
}
