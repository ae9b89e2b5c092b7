//! Finds the JDK, and starts its programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub struct Jdk {
    java: PathBuf,
    javac: PathBuf,
}

impl Jdk {
    /// The JDK in JAVA_HOME, as Maven and Gradle would take it, or else the one on PATH.
    pub fn find() -> Result<Self> {
        let javac = match std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            Some(home) => {
                which::which(Path::new(&home).join("bin/javac")).ok().with_context(|| {
                    format!(
                        "JAVA_HOME is `{}`, which has no bin/javac; a JDK is needed",
                        home.display()
                    )
                })?
            }
            None => which::which("javac").ok().context(
                "there is no `javac` on PATH; install a JDK (8 or later), or set JAVA_HOME",
            )?,
        };
        let java = which::which(dunce::canonicalize(&javac)?.with_file_name("java"))
            .or_else(|_| which::which("java"))
            .context("there is no `java` beside `javac`")?;
        Ok(Self { java, javac })
    }

    pub fn java(&self) -> Command {
        detached(&self.java)
    }

    pub fn javac(&self) -> Command {
        detached(&self.javac)
    }
}

/// Fails if one of greenrot's own jars is empty. `problem` says why the build could not make it.
pub fn ensure_embedded(jar: &[u8], problem: &str) -> Result<()> {
    ensure!(
        !jar.is_empty(),
        "this greenrot was built without Java support, because {problem}\n  \
         to get a full build, install a JDK (8 or later) and Maven, check that `mvn -version` \
         works, and run `cargo install` again with `--force`"
    );
    Ok(())
}

/// Gives the JVM its own process group, because `generate` still needs it to finish after Ctrl-C.
fn detached(program: &Path) -> Command {
    let mut command = Command::new(program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // If we are killed, a JVM that is busy or stuck would not notice that its input has closed.
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is safe to call between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);
    // Another agent, such as a coverage tool's, would change the classes under our probes.
    command.env_remove("JAVA_TOOL_OPTIONS");
    command
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_build_without_the_jar_says_why_and_how_to_get_one() {
        let error = super::ensure_embedded(&[], "`mvn` could not be started").unwrap_err();
        let message = error.to_string();
        assert!(message.contains("because `mvn` could not be started"), "{message}");
        assert!(message.contains("install a JDK (8 or later) and Maven"), "{message}");
    }
}
