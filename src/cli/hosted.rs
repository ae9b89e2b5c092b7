//! `check --hosted`: a build tool's plug-in runs the tests itself, and greenrot waits beside it.
//!
//! Each side sends the other one line of JSON. `Handover.java` in `maven/` is the other side.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use greenrot_harness::process::{Ending, Launch};
use serde::{Deserialize, Serialize};

use super::console::write_out;

const VERSION: u32 = 1;

/// The first line of standard output. The report follows it.
#[derive(Serialize)]
struct Ready {
    version: u32,
    /// The variables that put the probe into a test process.
    environment: BTreeMap<String, String>,
}

/// The line on standard input which says that the tests have ended.
#[derive(Deserialize)]
struct Ended {
    /// How the tests failed, if they did.
    failure: Option<String>,
}

pub fn wait_for_tests(launch: &Launch) -> Result<Ending> {
    let variables = launch.env.iter();
    let environment =
        variables.map(|(name, value)| (name.display().to_string(), value.display().to_string()));
    let ready = Ready { version: VERSION, environment: environment.collect() };
    write_out(std::io::stdout(), format!("{}\n", serde_json::to_string(&ready)?).as_bytes())?;
    let line =
        std::io::stdin().lines().next().context("the build ended before its tests did")??;
    let Ended { failure } = serde_json::from_str(&line).context("cannot read the build's reply")?;
    Ok(Ending { failure, interrupted: false })
}
