//! The agent's jar, which the build embeds.

use std::path::Path;

use anyhow::{Context, Result};
use greenrot_core::model::content_hash;
use greenrot_harness::files::{make_folder, write_atomically};
use greenrot_jvm::jdk::ensure_embedded;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const JAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greenrot-agent.jar"));
/// The jar's manifest puts the file of this name on the boot class path.
const JAR_NAME: &str = "greenrot-agent.jar";

/// Fails, saying how to get Java support, if this build has none.
pub fn ensure_built() -> Result<()> {
    ensure_embedded(JAR, env!("GREENROT_JAR_PROBLEM"))
}

/// The JVM option that starts the agent for the run whose files are in `folder`.
pub fn option(cache: &Path, folder: &Path) -> Result<String> {
    // A JVM ends the jar's path at the first `=`, and offers no way to escape characters.
    let is_usable = |path: &&Path| {
        path.to_str().is_some_and(|path| path.is_ascii() && !path.contains(['=', '"', '%']))
    };
    let home = [cache, folder].into_iter().find(is_usable).with_context(|| {
        format!(
            "a JVM cannot load an agent from `{}`; set TMPDIR to a folder with a plain ASCII name",
            folder.display()
        )
    })?;
    let home = home.join(format!("java-{}", content_hash(JAR)));
    let jar = home.join(JAR_NAME);
    if std::fs::read(&jar).ok().as_deref() != Some(JAR) {
        make_folder(&home)?;
        write_atomically(&jar, JAR)?;
    }
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
    Ok(format!(
        "-javaagent:{}={}",
        jar.display(),
        utf8_percent_encode(&folder.to_string_lossy(), UNSAFE)
    ))
}
