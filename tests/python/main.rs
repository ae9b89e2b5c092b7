//! `greenrot check` on Python projects, with real interpreters and runners.

mod bad_input;
mod commands;
mod findings;
mod reports;
mod signals;
mod soundness;
mod sources;
#[path = "../support/mod.rs"]
mod support;
mod transparency;

use support::{Finished, Project, tool};

const ALL_ENVIRONMENTS: [&str; 3] = ["oldest", "usual", "newest"];

const ROTTEN: &str = "\
def test_rotten():
    for item in []:
        assert item  # expect: fully-rotten empty-loop error
";

/// A program in one of the environments that `tests/setup/python.sh` makes.
fn program(environment: &str, name: &str) -> String {
    tool(&format!("python/{environment}/bin/{name}")).to_str().unwrap().to_owned()
}

/// `python ARGUMENTS`, which are split at spaces.
fn python(environment: &str, arguments: &str) -> Vec<String> {
    let arguments = arguments.split_whitespace().map(String::from);
    [program(environment, "python")].into_iter().chain(arguments).collect()
}

/// The environment with the fewest plugins starts soonest.
fn pytest(arguments: &str) -> Vec<String> {
    python("newest", &format!("-m pytest {arguments}"))
}

fn rotten_project() -> Project {
    Project::empty().with("tests/test_it.py", ROTTEN)
}

fn plain(project: &Project, command: &[String]) -> Finished {
    support::run(project.command(&command[0]).args(&command[1..]))
}

/// The subjects that were not observed for a cause that holds these words.
#[track_caller]
fn unobserved(finished: &Finished, cause: &str) -> Vec<String> {
    let report = finished.json();
    let groups = report["not_observed"].as_array().unwrap().iter();
    let groups = groups.filter(|group| group["cause"].as_str().unwrap().contains(cause));
    let subjects = groups.flat_map(|group| group["subjects"].as_array().unwrap());
    subjects.map(|subject| subject.as_str().unwrap().to_owned()).collect()
}
