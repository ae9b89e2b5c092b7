//! Small compiled projects, and runs of `generate` on them.

use std::process::Command;

use serde_json::Value;

use crate::support::{Finished, Project, run, tool};

/// Compiles the sources below `sources` into `classes`, for Java 8.
pub fn compile(project: &Project, sources: &str, classes: &str) {
    std::fs::create_dir_all(project.root.join(classes)).unwrap();
    let files =
        project.files().into_iter().filter(|it| it.starts_with(sources) && it.ends_with(".java"));
    let mut javac = project.command(tool("java/jdk8/bin/javac"));
    run(javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-d", classes]).args(files)).assert_code(0);
}

pub fn samples() -> Project {
    let project = Project::sample("generate-samples");
    compile(&project, "src", "classes");
    project
}

/// greenrot with these words as its arguments, on this JDK.
pub fn greenrot(project: &Project, jdk: u32, words: &str) -> Command {
    let mut command = project.greenrot(&words.split(' ').collect::<Vec<_>>());
    command.env("JAVA_HOME", tool(&format!("java/jdk{jdk}")));
    command
}

/// What `generate` said and wrote for one class.
pub struct Suite {
    pub report: Value,
    pub source: String,
}

impl Suite {
    pub fn all(project: &Project, finished: &Finished) -> Vec<Self> {
        let report = finished.assert_code(0).json();
        let suite = |report: &Value| Self {
            source: project.read(report["file"].as_str().expect("a file is written")),
            report: report.clone(),
        };
        report["classes"].as_array().unwrap().iter().map(suite).collect()
    }

    /// The covered goals, and all goals.
    pub fn goals(&self, criterion: &str) -> (u64, u64) {
        let mut rows = self.report["goals"].as_array().unwrap().iter();
        let row = rows.find(|row| row["criterion"] == criterion).unwrap();
        (row["covered"].as_u64().unwrap(), row["total"].as_u64().unwrap())
    }

    /// The source of each test, from its comment to its last line.
    pub fn tests(&self) -> Vec<&str> {
        self.source
            .split("\n\n    //")
            .skip(1)
            .map(|it| it.split("\n    }").next().unwrap())
            .collect()
    }

    /// How many of the class's mutants the suite kills, and how many it was to kill.
    pub fn mutants(&self) -> (u64, u64) {
        let count = |name: &str| self.report["mutants"][name].as_u64().unwrap();
        (count("killed"), count("open"))
    }

    pub fn discarded(&self, cause: &str) -> u64 {
        self.report["discarded"][cause].as_u64().unwrap_or(0)
    }

    pub fn assert_none_dropped(&self) -> &Self {
        assert_eq!(
            self.report["dropped"],
            serde_json::json!({"not_compiling": 0, "unstable": 0, "leaving_static_state": 0})
        );
        self
    }

    #[track_caller]
    pub fn assert_holds(&self, text: &str) -> &Self {
        assert!(self.source.contains(text), "no {text:?} in:\n{}", self.source);
        self
    }

    #[track_caller]
    pub fn assert_lacks(&self, text: &str) -> &Self {
        assert!(!self.source.contains(text), "{text:?} in:\n{}", self.source);
        self
    }
}

/// An exhaustive suite, which shows all that the search has found.
pub fn generate_on(project: &Project, jdk: u32, words: &str) -> Suite {
    suite_on(project, jdk, &format!("--classpath classes --exhaustive {words}"))
}

/// A small suite, with these jars of `libraries` on the classpath .
pub fn small(project: &Project, libraries: &[&str], words: &str) -> Suite {
    let jars = libraries.iter().map(|it| tool(&format!("java/jars/libraries/{it}.jar")));
    let classpath = std::env::join_paths(["classes".into()].into_iter().chain(jars)).unwrap();
    suite_on(project, 17, &format!("--classpath {} --runs 1 {words}", classpath.display()))
}

fn suite_on(project: &Project, jdk: u32, words: &str) -> Suite {
    let words = format!("generate --seed 1 --force --format json {words}");
    Suite::all(project, &run(&mut greenrot(project, jdk, &words))).remove(0)
}

/// The suite is run once, not five times, which is most of a short search's time.
pub fn generate(project: &Project, words: &str) -> Suite {
    generate_on(project, 17, &format!("{words} --runs 1"))
}

pub fn git(project: &Project, words: &str) -> String {
    let mut git = project.command("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    run(git.args(words.split(' '))).assert_code(0).stdout.clone()
}

/// A project of one class in no package.
pub fn one_class(name: &str, source: &str) -> Project {
    let project = Project::empty().with(&format!("src/{name}.java"), source);
    compile(&project, "src", "classes");
    project
}
