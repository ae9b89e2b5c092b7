//! The JDK, our jars, and scratch folders for the JVMs that run other people's code.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::process::Heir;

const WORKER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greenrot-worker.jar"));
const JUNIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greenrot-junit.jar"));

pub struct Jdk {
    java: PathBuf,
    javac: PathBuf,
    /// Whether code under test runs behind the guard.
    guard: bool,
    root: PathBuf,
    _scratch: TempDir,
    /// Removes the folder if we are killed.
    _heir: Option<Heir>,
}

/// A folder that is removed when this is dropped. Its path holds no link.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path().join(name);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make `{}`", folder.display()))?;
        Ok(folder)
    }
}

impl Jdk {
    /// The one in JAVA_HOME, as Maven and Gradle would take it; or else the one on PATH.
    pub fn find(guard: bool) -> Result<Self> {
        ensure!(
            !WORKER.is_empty(),
            "this greenrot was built without Java support, because {}\n  to get a full build, \
             install a JDK (8 or later) and Maven, and run `cargo install` again with `--force`",
            env!("GREENROT_WORKER_PROBLEM")
        );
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
        let scratch = tempfile::Builder::new().prefix("greenrot-").tempdir();
        let scratch = scratch.context("cannot make a scratch folder; check TMPDIR")?;
        let root = dunce::canonicalize(scratch.path())?;
        ensure!(
            root.to_str().is_some_and(|root| !root.contains('=')),
            "a JVM cannot load an agent from `{}`; set TMPDIR to a folder with a plainer name",
            root.display()
        );
        let heir = Heir::removing(&root);
        let jdk = Self { java, javac, guard, root, _scratch: scratch, _heir: heir };
        fs::write(jdk.worker_jar(), WORKER)?;
        fs::write(jdk.junit_jar(), JUNIT)?;
        Ok(jdk)
    }

    fn worker_jar(&self) -> PathBuf {
        self.root.join("worker.jar")
    }

    /// JUnit 4 and 5, and the class that runs a suite with them.
    pub fn junit_jar(&self) -> PathBuf {
        self.root.join("junit.jar")
    }

    pub fn scratch(&self) -> Result<Scratch> {
        Ok(Scratch(tempfile::tempdir_in(&self.root).context("cannot make a scratch folder")?))
    }

    /// A JVM that can write only to `home/tmp`, with its errors in `home/log`.
    pub fn java(&self, home: &Scratch, searches: bool) -> Result<Command> {
        let jar = self.worker_jar().display().to_string();
        let guard = if self.guard { "guard" } else { "" };
        let search = if searches { "search" } else { "" };
        let mut command = detached(&self.java);
        command
            .args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData"])
            .args(["-XX:-OmitStackTraceInFastThrow", "-XX:+DisplayVMOutputToStderr", "-Xmx1g"])
            .args(["-Djava.awt.headless=true", "-Dfile.encoding=UTF-8"])
            .arg(format!("-XX:ErrorFile={}", home.path().join("crash.log").display()))
            .arg(format!("-Djava.io.tmpdir={}", home.folder("tmp")?.display()))
            .arg(format!("-Xbootclasspath/a:{jar}"))
            .arg(format!("-javaagent:{jar}={guard},{search}"))
            .current_dir(home.folder("work")?)
            .env_remove("CLASSPATH")
            .stderr(fs::File::create(home.path().join("log"))?);
        Ok(command)
    }

    pub fn javac(&self, classpath: &[PathBuf]) -> Result<Command> {
        let mut command = detached(&self.javac);
        command
            .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Duser.language=en"])
            .args(["-g", "-nowarn", "-encoding", "UTF-8", "-proc:none", "-Xmaxerrs", "10000"])
            .env("CLASSPATH", joined(classpath)?);
        Ok(command)
    }
}

pub fn joined(classpath: &[PathBuf]) -> Result<OsString> {
    std::env::join_paths(classpath).context("a folder's name holds the classpath separator")
}

/// Ctrl-C must reach only us: the JVMs are still needed to finish what was found.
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
