//! `check --hosted`: the Maven plug-in runs the tests itself, and greenrot waits beside it.
//!
//! greenrot prints three lines: [`READY`], the JVM option that starts the agent, and the folder for
//! the traces. The plug-in replies `judge` once the tests have ended, or closes standard input if
//! the build stops first. `Handover.java` in `maven/` is the other side.

use anyhow::{Context, Result, ensure};
use greenrot_harness::process::{Ending, Launch};
use greenrot_harness::run::StateFolder;

use super::console::write_out;

/// The number is the version of the protocol.
const READY: &str = "greenrot-hosted 1";
const VARIABLE: &str = "JAVA_TOOL_OPTIONS";

pub fn wait_for_tests(launch: &Launch, state: &StateFolder) -> Result<Ending> {
    let (option, traces) = (agent_option(launch)?, launch.folders.traces.display());
    write_out(std::io::stdout(), format!("{READY}\n{option}\n{traces}\n").as_bytes())?;
    let reply = std::io::stdin().lines().next().transpose()?;
    ensure!(reply.as_deref() == Some("judge"), "the build ended before its tests did");
    // Only now, so that a build which fails or is stopped leaves the last run current.
    state.note_check_begun();
    Ok(Ending { failure: None, interrupted: false })
}

/// What the Java runtime has added to the user's own options.
fn agent_option(launch: &Launch) -> Result<String> {
    let own = std::env::var_os(VARIABLE).unwrap_or_default();
    let all = launch.var(VARIABLE).unwrap_or_default();
    let added = all.as_encoded_bytes().strip_prefix(own.as_encoded_bytes());
    let added = added.filter(|it| !it.is_empty()).context("`--hosted` needs a Maven command")?;
    Ok(String::from_utf8_lossy(added).trim().to_owned())
}
