//! `greenrot check` on Python projects, with real interpreters and runners.

mod bad_input;
mod commands;
mod findings;
mod reports;
mod runners;
mod since;
mod soundness;
mod sources;
#[path = "../support/mod.rs"]
mod support;
mod toothless;
mod transparency;

use support::python::{ALL_ENVIRONMENTS, program, pytest, python};
use support::{Finished, Project};

const ROTTEN: &str = "\
def test_rotten():
    for item in []:
        assert item  # expect: fully-rotten empty-loop error
";

fn rotten_project() -> Project {
    Project::empty().with("tests/test_it.py", ROTTEN)
}

fn plain(project: &Project, command: &[String]) -> Finished {
    support::run(project.command(&command[0]).args(&command[1..]))
}
