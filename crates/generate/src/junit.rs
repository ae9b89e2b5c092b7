//! Runs compiled tests with the real JUnit, in a fresh JVM behind the guard.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use greenrot_jvm::classpath::joined;
use serde::{Deserialize, Serialize};

use crate::channel::{Channel, Message};
use crate::sandbox::Sandbox;

const MILLIS_FOR_A_TEST: i64 = 20_000;

pub struct Suite<'a> {
    pub sandbox: &'a Sandbox,
    /// The compiled tests.
    pub classes: &'a Path,
    pub classpath: &'a [PathBuf],
    /// The working directory of the tests.
    pub folder: &'a Path,
}

#[derive(Deserialize, Serialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Passed,
    Skipped,
    Assertion,
    Exception,
    TimedOut,
    /// The guard stopped a forbidden action.
    Blocked,
    /// The test ended the JVM.
    Crashed,
    Unlinked,
}

#[derive(Deserialize, Debug, Clone)]
pub struct TestResult {
    pub ending: Ending,
    #[serde(default)]
    pub message: String,
}

/// Results keyed by `class#method`.
pub type Results = BTreeMap<String, TestResult>;

/// Whether this is a JUnit jar. Ours replace the user's, as all must be from the same release.
fn is_junit(entry: &Path) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    let parts = ["junit-platform-", "junit-jupiter-", "junit-vintage-", "junit-3.", "junit-4."];
    entry.is_file() && parts.iter().any(|part| name.starts_with(part))
}

impl Suite<'_> {
    /// Runs all but the skipped tests, shuffled with this seed.
    pub fn run(&self, seed: u64, skipped: &[String]) -> Result<Results> {
        let mut results = BTreeMap::new();
        // A test that hangs ends its JVM, so start another for the remaining tests.
        while !self.run_some(seed, skipped, &mut results)? {}
        Ok(results)
    }

    fn run_some(&self, seed: u64, skipped: &[String], results: &mut Results) -> Result<bool> {
        let mut classpath = vec![self.classes.to_owned()];
        classpath.extend(self.classpath.iter().filter(|entry| !is_junit(entry)).cloned());
        classpath.push(self.sandbox.junit_jar());
        let home = self.sandbox.scratch()?;
        let mut command = self.sandbox.java(&home, false)?;
        command.env("CLASSPATH", joined(&classpath)?).current_dir(self.folder);
        command.args(["-ea", "-XX:TieredStopAtLevel=1", "greenrot.junit.SuiteRunner"]);
        let mut runner = Channel::start(&mut command, home)?;
        let mut request = Message::default();
        request.text(&self.classes.to_string_lossy()).long(seed as i64).long(MILLIS_FOR_A_TEST);
        runner.send(request.texts(skipped.iter().chain(results.keys())));
        for name in runner.receive_json::<Vec<String>>()? {
            let crashed = |_| TestResult { ending: Ending::Crashed, message: String::new() };
            let result = runner.receive_json().unwrap_or_else(crashed);
            let is_last = matches!(result.ending, Ending::TimedOut | Ending::Crashed);
            results.insert(name, result);
            if is_last {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
