//! Runs compiled tests with the real JUnit, in a fresh JVM behind the guard.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use greenrot_harness::scratch::Scratch;
use greenrot_jvm::classpath::{jar_in, joined};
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

/// Starts one of our runners in `folder`, with `first` ahead of the classpath.
pub fn start_runner(
    sandbox: &Sandbox,
    runner: &str,
    (first, classpath): (&[PathBuf], &[PathBuf]),
    folder: &Path,
    home: Scratch,
) -> Result<Channel> {
    let mut entries = first.to_vec();
    entries.extend(classpath.iter().filter(|entry| !is_junit(entry)).cloned());
    // Extensions that are built for JUnit 6 do not run on JUnit 5.
    entries.extend(jar_in(classpath, "junit-jupiter-api-6").map(|_| sandbox.junit_6_jar()));
    entries.push(sandbox.junit_jar());
    let mut command = sandbox.java(&home, false)?;
    command.env("CLASSPATH", joined(&entries)?).current_dir(folder);
    // Mockito would attach this agent through a socket or a process, which the guard forbids.
    let agent = jar_in(classpath, "byte-buddy-agent");
    command.args(agent.map(|jar| format!("-javaagent:{}", jar.display())));
    command.args(["-ea", "-XX:TieredStopAtLevel=1", &format!("greenrot.junit.{runner}")]);
    Channel::start(&mut command, home)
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
        let classpath = (&[self.classes.to_owned()][..], self.classpath);
        let home = self.sandbox.scratch()?;
        let mut runner = start_runner(self.sandbox, "SuiteRunner", classpath, self.folder, home)?;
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
