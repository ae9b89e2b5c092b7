//! The agent's jar, which the build embeds.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::write_atomically;
use crate::model::content_hash;

const JAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greenrot-agent.jar"));
/// The jar's manifest puts the file of this name on the boot class path.
const JAR_NAME: &str = "greenrot-agent.jar";

/// An error that says how to get a build with Java support, if this one has none.
pub fn ensure_built() -> Result<()> {
    ensure_usable(JAR, env!("GREENROT_AGENT_PROBLEM"))
}

fn ensure_usable(jar: &[u8], problem: &str) -> Result<()> {
    ensure!(
        !jar.is_empty(),
        "this greenrot was built without Java support, because {problem}\n  \
         to get a full build, install a JDK (8 or later) and Maven, check that `mvn -version` \
         works, and run `cargo install` again with `--force`"
    );
    Ok(())
}

/// The JVM option that starts the agent for the run whose files are in `folder`.
pub fn option(cache: &Path, folder: &Path) -> Result<String> {
    // A JVM takes the jar's path up to the first `=`, and a list of options has no escapes.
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
        std::fs::create_dir_all(&home)
            .with_context(|| format!("cannot make the folder `{}`", home.display()))?;
        write_atomically(&jar, JAR)?;
    }
    Ok(format!("-javaagent:{}={}", jar.display(), url_encoded(&folder.to_string_lossy())))
}

fn url_encoded(text: &str) -> String {
    text.bytes().fold(String::new(), |mut encoded, byte| {
        if byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte) {
            encoded.push(byte.into());
        } else {
            let _ = write!(encoded, "%{byte:02X}");
        }
        encoded
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_build_without_the_jar_says_why_and_how_to_get_one() {
        let error = super::ensure_usable(&[], "`mvn` could not be started").unwrap_err();
        let message = error.to_string();
        assert!(message.contains("because `mvn` could not be started"), "{message}");
        assert!(message.contains("install a JDK (8 or later) and Maven"), "{message}");
    }
}
