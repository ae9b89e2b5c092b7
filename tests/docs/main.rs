//! Takes the examples out of README.md and `docs/`, and runs them with the real binary.

mod commands;
mod links;
mod manual;
mod samples;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use support::jdk::QUICK_START;
use support::{Finished, Project, repository, run, tool};

/// A copy of the project that the manual's examples are about.
fn shop() -> Project {
    Project::empty().with_copy_of(&repository().join("examples/shop"), "")
}

/// Runs a line as a reader would who has greenrot and the test runners on PATH.
fn shell(project: &Project, line: &str) -> Finished {
    let own = Path::new(env!("CARGO_BIN_EXE_greenrot")).with_file_name("");
    let folders = [own, tool("python/usual/bin"), repository().join("tests/pharo/gst")];
    let inherited = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited)));
    let mut command = project.command("bash");
    command.args(["-c", line]).env("PATH", path.unwrap()).env("GREENROT_GST", tool("gst"));
    command.env("JAVA_HOME", tool("java/jdk17")).env("MAVEN_OPTS", QUICK_START);
    run(command.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", if line.contains(" -n ") { "" } else { "1" }))
}
