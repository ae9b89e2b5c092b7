//! A project that has had one good run, and runs of it that stand still until a test lets them go.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use crate::processes::{processes_of, send, within};
use crate::suites::Suite;
use crate::support::jdk::QUICK_START;
use crate::support::{Finished, Project, run, tool};

pub struct Stage {
    pub suite: Suite,
    pub project: Project,
    /// greenrot's temporary folder.
    pub temporary: Project,
    command: Vec<String>,
    /// The findings of the good run.
    pub findings: BTreeSet<String>,
}

/// A greenrot that is running. Its output goes to files, which no stray process can hold up.
pub struct Running {
    child: Child,
    output: Project,
}

impl Stage {
    pub fn new(suite: Suite) -> Self {
        Self::at(suite, Project::empty(), Project::empty())
    }

    pub fn at(suite: Suite, project: Project, temporary: Project) -> Self {
        let command = suite.install(&project);
        let mut stage = Self { suite, project, temporary, command, findings: BTreeSet::new() };
        stage.findings = run(&mut stage.check("")).assert_code(0).findings();
        assert!(stage.findings.iter().any(|it| it.ends_with("empty-loop note")));
        stage
    }

    pub fn greenrot(&self, arguments: &str) -> Command {
        let mut command = self.project.greenrot(&arguments.split_whitespace().collect::<Vec<_>>());
        command.env("JAVA_HOME", tool("java/jdk17")).env("MAVEN_OPTS", QUICK_START);
        command.env("TMPDIR", &self.temporary.root).process_group(0);
        command
    }

    pub fn check(&self, options: &str) -> Command {
        let mut command = self.greenrot(&format!("check --format json {options} --"));
        command.args(&self.command);
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.project.root.join(name)
    }

    pub fn source(&self) -> String {
        self.project.read(self.suite.source().0)
    }

    pub fn last_run(&self) -> String {
        self.project.last_run()
    }

    /// Starts greenrot, and returns when the test `b` is waiting.
    pub fn hold(&self, mut command: Command) -> Running {
        self.project.write("hold", "");
        self.project.write("started", "");
        let output = Project::empty();
        let file = |name: &str| fs::File::create(output.root.join(name)).unwrap();
        let mut child = command.stdout(file("stdout")).stderr(file("stderr")).spawn().unwrap();
        let has_started = || self.project.read("started").ends_with('\n');
        within(120, || has_started() || child.try_wait().unwrap().is_some());
        assert!(has_started(), "the test never started:\n{}", output.read("stderr"));
        Running { child, output }
    }

    /// The process in which the test `b` is waiting.
    pub fn worker(&self) -> i32 {
        self.project.read("started").trim().parse().unwrap()
    }

    pub fn release(&self) {
        fs::remove_file(self.path("hold")).ok();
    }

    /// Asserts that the run accuses nothing which the good run does not.
    #[track_caller]
    pub fn assert_fair(&self, finished: &Finished) {
        let findings = finished.findings();
        let new = findings.difference(&self.findings);
        let new: Vec<_> = new.filter(|row| !row.contains(" not-observed ")).collect();
        assert!(new.is_empty(), "{:?} accuses {new:?}\n{}", self.suite, finished.stderr);
    }

    /// While the hold lasts, no process of the suite ends by itself.
    #[track_caller]
    pub fn assert_no_process_is_left(&self) {
        within(20, || processes_of(&self.project).is_empty());
        let left = processes_of(&self.project);
        assert!(left.is_empty(), "{:?} left {left:?}", self.suite);
    }

    #[track_caller]
    pub fn assert_unharmed(&self) {
        self.assert_no_process_is_left();
        self.release();
        assert_eq!(self.source(), self.suite.source().1, "{:?}", self.suite);
        let report = run(&mut self.greenrot("report --format json"));
        self.assert_fair(&report);
        assert!(!report.findings().is_empty());
        let beside = self.path(self.suite.source().0).with_file_name("");
        for folder in [beside, self.project.state(""), self.temporary.root.clone()] {
            let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
            let litter: Vec<_> =
                names.filter(|name| name.to_string_lossy().contains("greenrot-")).collect();
            assert!(litter.is_empty(), "{:?} left {litter:?}", self.suite);
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // Lets the processes of a test that has failed come to their end.
        self.release();
    }
}

impl Running {
    pub fn id(&self) -> i32 {
        self.child.id() as i32
    }

    pub fn signal(self, signal: i32) -> Finished {
        send(self.id(), signal);
        self.finish()
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        assert!(within(120, || self.child.try_wait().unwrap().is_some()), "greenrot hangs");
        Finished {
            code: self.child.wait().unwrap().code().unwrap_or(-1),
            stdout: self.output.read("stdout"),
            stderr: self.output.read("stderr"),
        }
    }
}
