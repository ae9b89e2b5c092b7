//! What is left to do when the command has ended: settle the model, and add to the trace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::facts::Facts;
use super::sources::Sources;
use super::tool::Tool;
use super::unread;
use crate::files::write_atomically;
use crate::lang::reading::Reading;
use crate::lang::{Finished, Prepared};

pub struct Running {
    pub tool: Tool,
    pub command: Vec<String>,
    /// Where the agents write their facts.
    pub folder: PathBuf,
    pub traces: PathBuf,
    pub reading: Reading<Sources>,
}

impl Prepared for Running {
    fn finish(self: Box<Self>) -> Result<Finished> {
        let Self { tool, command, folder, traces, reading } = *self;
        let mut sources = reading.wait()?;
        let facts = Facts::read(&folder)?;
        facts.settle_calls(&mut sources);
        facts.note_features(&mut sources);
        let mut records = facts.uncollected(&sources);
        records.extend(facts.unread(&sources));
        write_records(&traces, records)?;
        let silence = likely_silence(&facts, &sources)
            .unwrap_or_else(|| tool.why_silent(&command).to_owned());
        Ok(Finished { model: sources.model, silence, ..Finished::default() })
    }
}

/// Why no test was observed, should that be so. `None` leaves the answer to the tool.
fn likely_silence(facts: &Facts, sources: &Sources) -> Option<String> {
    let saw_a_framework = facts.processes.iter().any(|it| !it.frameworks.is_empty());
    let languages = || sources.model.files.iter().map(|file| unread::other_language(&file.path));
    let has_no_code = languages().all(|other| other.is_some());
    let other_languages: BTreeSet<_> = languages().flatten().collect();
    if !other_languages.is_empty() && (saw_a_framework || has_no_code) {
        let languages = Vec::from_iter(other_languages).join(" and ");
        return Some(format!("greenrot judges tests in Java, and these are in {languages}"));
    }
    let cause = if has_no_code {
        "greenrot found no Java test code; if there is some, name its folders as the test roots"
    } else if saw_a_framework {
        "the test framework started, but ran no test of this project's Java test code: check its \
         filters, and that the engine for these tests is on the class path"
    } else if !facts.processes.is_empty() {
        "test classes were loaded, but neither JUnit nor TestNG ran a test: check the filters, and \
         that the runner's version and engines suit these tests"
    } else {
        return None;
    };
    Some(cause.to_owned())
}

/// The front end's own records join the probes' as one more trace file.
pub fn write_records(traces: &Path, records: Vec<Value>) -> Result<()> {
    let first = json!({"type": "process", "format": crate::trace::FORMAT});
    let lines: String =
        [first].iter().chain(&records).map(|record| format!("{record}\n")).collect();
    write_atomically(&traces.join("java.jsonl"), lines.as_bytes())
}
