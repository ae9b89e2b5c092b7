//! Pharo, from end to end. GNU Smalltalk stands in for it, through the shim in `gst/`.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod findings;
mod fixes;
mod images;
mod recorded;
mod settings;

use std::process::Command;

use serde_json::Value;
use support::{Finished, Project, repository, run, tool};

const IMAGE: &str = "My.image";

fn shim() -> String {
    repository().join("tests/pharo/gst/pharo").to_str().unwrap().to_owned()
}

/// Makes an image that holds the project's Tonel files as they are now.
fn load(project: Project) -> Project {
    project.with_pharo_image(IMAGE)
}

fn greenrot(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.greenrot(arguments);
    command.env("GREENROT_GST", tool("gst"));
    command
}

fn check(project: &Project, after_the_image: &[&str]) -> Finished {
    let arguments = ["check", "--format", "json", "--", &shim(), IMAGE];
    run(greenrot(project, &arguments).args(after_the_image))
}

/// A test class in Tonel. Blank lines part its methods, each of which starts with its pattern.
fn class(name: &str, methods: &str) -> String {
    let mut text = format!("Class {{\n\t#name : #{name},\n\t#superclass : #TestCase\n}}\n");
    for method in methods.split("\n\n") {
        let (pattern, body) = method.split_once('\n').unwrap();
        text += &format!("\n{{ #category : #tests }}\n{name} >> {pattern} [\n{body}\n]\n");
    }
    text
}

/// Each finding as `FILE:LINE REASON LEVEL TESTS`.
fn findings(finished: &Finished) -> Vec<String> {
    let row = |it: &Value| {
        let text = |pointer: &str| it.pointer(pointer).unwrap().as_str().unwrap();
        let file = text("/at/path").rsplit('/').next().unwrap();
        let (line, tests) = (&it["at"]["line"], it["tests"].as_array().unwrap().len());
        format!("{file}:{line} {} {} {tests}", text("/reason"), text("/level"))
    };
    finished.json()["findings"].as_array().unwrap().iter().map(row).collect()
}

const A_TEST: &str = "src/A-Tests/ATest.class.st";

fn with_methods(methods: &str) -> Project {
    load(Project::empty().with(A_TEST, class("ATest", methods)))
}
