//! Ways to run the suites that these tests share.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Finished, Project, repository, run, tool};

pub const ROTTEN_TEST: &str = "def test_old():\n    for item in []:\n        assert item\n";

pub fn pytest_on(environment: &str) -> Vec<String> {
    let python = tool(&format!("python/{environment}/bin/python"));
    [python.to_str().unwrap(), "-m", "pytest", "-q"].map(String::from).into()
}

/// The oldest pytest starts soonest.
pub fn pytest() -> Vec<String> {
    pytest_on("oldest")
}

/// Compiles the project's Java, and returns the command that runs these JUnit 4 classes.
pub fn junit(project: &Project, jdk: u32, classes: &[&str]) -> Vec<String> {
    let program = |name: &str| tool(&format!("java/jdk{jdk}/bin/{name}")).display().to_string();
    let class_path = format!("target:{}/*", tool("java/jars/junit4").display());
    let quick = "-XX:TieredStopAtLevel=1";
    std::fs::create_dir_all(project.root.join("target")).unwrap();
    let sources = project.files().into_iter().filter(|path| path.ends_with(".java"));
    let mut javac = project.command(program("javac"));
    run(javac.args([&format!("-J{quick}"), "-d", "target", "-cp", &class_path]).args(sources))
        .assert_code(0);
    let start = [&program("java"), quick, "-ea", "-cp", &class_path, "org.junit.runner.JUnitCore"];
    start.iter().chain(classes).map(|word| (*word).to_owned()).collect()
}

pub fn check(project: &Project, options: &[&str], command: &[String]) -> Finished {
    run(project.greenrot(&["check", "--format", "json"]).args(options).arg("--").args(command))
}

pub fn report(project: &Project, arguments: &[&str]) -> Finished {
    run(project.greenrot(&["report"]).args(arguments))
}

pub fn report_json(project: &Project, arguments: &[&str]) -> Finished {
    report(project, &[arguments, &["--format", "json"]].concat())
}

pub fn sample(name: &str) -> PathBuf {
    repository().join("tests/samples").join(name)
}

/// Runs one of the Python scripts beside this file, which asserts for itself.
#[track_caller]
pub fn script(project: &Project, name: &str, arguments: &[&str]) -> Finished {
    let mut python = project.command(tool("adopt/python/bin/python"));
    let finished = run(python.arg(repository().join("tests/adopt").join(name)).args(arguments));
    finished.assert_code(0);
    finished
}

/// These fields of each item of a list in the JSON report, joined by spaces.
#[track_caller]
pub fn rows(finished: &Finished, list: &str, pointers: &[&str]) -> Vec<String> {
    let field = |item: &Value, pointer: &str| match item.pointer(pointer) {
        Some(Value::String(text)) => text.clone(),
        other => other.map_or("-".to_owned(), Value::to_string),
    };
    let row = |item| pointers.iter().map(|it| field(item, it)).collect::<Vec<_>>().join(" ");
    finished.json()[list].as_array().unwrap().iter().map(row).collect()
}
