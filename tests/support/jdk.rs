//! Compiles a sample project by hand, and runs it with a plain `java` command.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Finished, Project, run, tool};

/// Most of these JVMs live for a second, too short to gain from the optimizing compiler.
pub const QUICK_START: &str = "-XX:TieredStopAtLevel=1";
pub const JUNIT4: &str = "org.junit.runner.JUnitCore";
pub const CONSOLE: [&str; 6] = [
    "org.junit.platform.console.ConsoleLauncher",
    "execute",
    "--scan-class-path=target",
    "--disable-banner",
    "--details=summary",
    "--include-classname=.*Test",
];

pub struct Jdk {
    pub home: PathBuf,
    pub class_path: String,
}

impl Jdk {
    /// `jars` are folders that `tests/setup/java.sh` fills.
    pub fn new(version: u32, jars: &[&str]) -> Self {
        let folders = jars.iter().map(|name| tool(&format!("java/jars/{name}")));
        let jars = folders.flat_map(|it| it.read_dir().unwrap()).map(|jar| jar.unwrap().path());
        let class_path = std::env::join_paths(["target".into()].into_iter().chain(jars)).unwrap();
        Self {
            home: tool(&format!("java/jdk{version}")),
            class_path: class_path.into_string().unwrap(),
        }
    }

    pub fn program(&self, name: &str) -> String {
        self.home.join("bin").join(name).to_str().unwrap().to_owned()
    }

    pub fn compile(&self, project: &Project, options: &[&str]) -> &Self {
        let quick = format!("-J{QUICK_START}");
        self.compile_with(project, &[&[&self.program("javac"), &*quick], options].concat())
    }

    pub fn compile_with(&self, project: &Project, compiler: &[&str]) -> &Self {
        std::fs::create_dir_all(project.root.join("target")).unwrap();
        let sources = project.files().into_iter().filter(|path| path.ends_with(".java"));
        let mut command = project.command(compiler[0]);
        command.args(&compiler[1..]).args(["-proc:none", "-d", "target", "-cp", &self.class_path]);
        run(command.args(sources)).assert_code(0);
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Vec<String> {
        let start = [&self.program("java"), QUICK_START, "-ea", "-cp", &self.class_path];
        start.iter().chain(arguments).map(|word| (*word).to_owned()).collect()
    }

    pub fn check(&self, project: &Project, arguments: &[&str]) -> Finished {
        project.check(self.command(arguments))
    }
}

/// The subjects that were not observed, each with its cause.
pub fn not_observed(finished: &Finished) -> BTreeMap<String, String> {
    let mut causes = BTreeMap::new();
    for group in finished.json()["not_observed"].as_array().unwrap() {
        for subject in group["subjects"].as_array().unwrap() {
            causes.insert(
                subject.as_str().unwrap().to_owned(),
                group["cause"].as_str().unwrap().to_owned(),
            );
        }
    }
    causes
}

/// Asserts that the suite was green, that all of it was observed, and that its findings are right.
#[track_caller]
pub fn assert_exact(project: &Project, finished: &Finished) {
    finished.assert_code(1);
    project.assert_scores(finished);
    assert_eq!(not_observed(finished), BTreeMap::new());
}
