//! The JDK, our jars, and scratch folders for the JVMs that run other people's code.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use greenrot_harness::scratch::Scratch;
use greenrot_jvm::jdk::{Jdk, ensure_embedded};

const WORKER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greenrot-worker.jar"));
const JUNIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/greenrot-junit.jar"));
const JUNIT_6: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/junit6.jar"));

pub struct Sandbox {
    pub jdk: Jdk,
    /// Whether code under test runs behind the guard.
    guard: bool,
    root: Scratch,
}

impl Sandbox {
    pub fn new(guard: bool) -> Result<Self> {
        ensure_embedded(WORKER, env!("GREENROT_JAR_PROBLEM"))?;
        let sandbox = Self { jdk: Jdk::find()?, guard, root: Scratch::new()? };
        ensure!(
            sandbox.root.path().to_str().is_some_and(|root| !root.contains('=')),
            "a JVM cannot load an agent from `{}`; set TMPDIR to a folder with a plainer name",
            sandbox.root.path().display()
        );
        fs::write(sandbox.worker_jar(), WORKER)?;
        fs::write(sandbox.junit_jar(), JUNIT)?;
        fs::write(sandbox.junit_6_jar(), JUNIT_6)?;
        Ok(sandbox)
    }

    pub fn worker_jar(&self) -> PathBuf {
        self.root.path().join("worker.jar")
    }

    /// JUnit 4 and 5, and the class that runs a suite with them.
    pub fn junit_jar(&self) -> PathBuf {
        self.root.path().join("junit.jar")
    }

    pub fn junit_6_jar(&self) -> PathBuf {
        self.root.path().join("junit6.jar")
    }

    pub fn scratch(&self) -> Result<Scratch> {
        self.root.inner()
    }

    /// The command for a JVM that logs to `home/log` and, if guarded, can write only to `home/tmp`.
    pub fn java(&self, home: &Scratch, searches: bool) -> Result<Command> {
        let jar = self.worker_jar().display().to_string();
        let guard = if self.guard { "guard" } else { "" };
        let search = if searches { "search" } else { "" };
        let mut command = self.jdk.java();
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
}
