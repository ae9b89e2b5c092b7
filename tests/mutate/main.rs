//! `greenrot mutate`, on real runners and in its real sandboxes.
//!
//! A sample project marks each function with `verdict: VERDICT`, in a comment on the line of its name.

#![cfg(target_os = "linux")]

mod harm;
mod java;
#[path = "../faults/processes.rs"]
#[allow(dead_code, reason = "this suite uses a part of it")]
mod processes;
mod python;
mod reports;
mod scope;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::process::Command;

use support::python::pytest;
use support::{Finished, Project, run};

/// A module with one tested and two pseudo-tested functions, each with a test of its own.
fn small_project() -> Project {
    let code = "NOTES = []\n\n\ndef double(n):\n    return 2 * n\n\n\n\
                def note(n):\n    NOTES.append(n)\n\n\ndef warn(n):\n    NOTES.append(-n)\n";
    let tests = "import shop\n\n\ndef test_double():\n    assert shop.double(2) == 4\n\n\n\
                 def test_note():\n    shop.note(1)\n\n\ndef test_warn():\n    shop.warn(1)\n";
    Project::empty().with("shop.py", code).with("test_shop.py", tests)
}

fn mutating<S: AsRef<OsStr>>(project: &Project, options: &[&str], command: &[S]) -> Command {
    let mut greenrot = project.greenrot(&["mutate", "--format", "json"]);
    greenrot.args(options).arg("--").args(command);
    greenrot
}

fn mutate_with_pytest(project: &Project, options: &[&str]) -> Finished {
    run(&mut mutating(project, options, &pytest("-q")))
}

/// Each function as `NAME VERDICT`.
fn verdicts(finished: &Finished) -> Vec<String> {
    let row = |it: &serde_json::Value| {
        format!("{} {}", it["name"].as_str().unwrap(), it["verdict"].as_str().unwrap())
    };
    finished.json()["functions"].as_array().unwrap().iter().map(row).collect()
}

/// Asserts that the report has the marked verdicts, and a finding for each pseudo-tested function.
#[track_caller]
fn assert_scores(project: &Project, finished: &Finished) {
    let mut expected = BTreeMap::new();
    for path in
        project.files().into_iter().filter(|it| it.ends_with(".py") || it.ends_with(".java"))
    {
        for (line, number) in project.read(&path).lines().zip(1..) {
            expected.extend(
                line.split_once(" verdict: ")
                    .map(|it| (format!("{path}:{number}"), it.1.to_owned())),
            );
        }
    }
    let report = finished.assert_code(0).json();
    let reported: BTreeMap<_, _> = (report["functions"].as_array().unwrap().iter())
        .map(|it| {
            (
                format!("{}:{}", it["path"].as_str().unwrap(), it["line"]),
                it["verdict"].as_str().unwrap().to_owned(),
            )
        })
        .collect();
    assert_eq!(reported, expected, "{:#}", report["not_observed"]);
    let accused = expected.into_iter().filter(|it| it.1 == "pseudo-tested").map(|it| it.0);
    assert_eq!(finished.places_of(&["pseudo-tested"]), accused.collect::<Vec<_>>());
}
