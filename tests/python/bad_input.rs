//! Each kind of trouble gets a message that names its cause, and the right exit code.

use crate::support::{Project, run};
use crate::{ROTTEN, pytest, python, rotten_project};

#[test]
fn no_such_command() {
    rotten_project()
        .check(["no-such-runner"])
        .assert_code(2)
        .assert_says("there is no command `no-such-runner`");
    rotten_project().check(["pytest -q"]).assert_code(2).assert_says("give its words apart");
}

#[test]
fn no_such_folder() {
    let project = Project::empty();
    run(&mut project.greenrot(&["check", "missing"])).assert_code(2).assert_says("`missing`");
}

#[test]
fn no_tests() {
    let project = Project::empty().with("shop.py", "");
    run(&mut project.greenrot(&["check"])).assert_code(2).assert_says("found no tests");
    project.check(pytest("")).assert_code(2).assert_says("no file in the project holds a test");
    rotten_project()
        .check(pytest("-k nothing"))
        .assert_code(2)
        .assert_says("exited with status 5")
        .assert_says("the probe was in place");
}

#[test]
fn an_isolated_interpreter_passes_unobserved() {
    let finished = rotten_project().check(python("newest", "-I -m pytest"));
    finished.assert_code(2).assert_says("1 passed").assert_says("-I, -E and -S keep the probe out");
}

#[test]
fn a_failing_suite_still_has_its_green_tests_reported() {
    let failing = "def test_red():\n    assert len('x') == 2\n    assert len('x') == 3\n";
    let project = rotten_project().with("tests/test_red.py", failing);
    let finished = project.check(pytest(""));
    project.assert_scores(finished.assert_code(3));
    assert_eq!(finished.outcome("tests/test_red.py::test_red"), "failed");
    run(&mut project.greenrot(&["report"]))
        .assert_code(3)
        .assert_says("the test command exited with status 1");
}

#[test]
fn a_file_that_does_not_parse() {
    let project = rotten_project().with("tests/test_broken.py", "\ndef test_it(:\n");
    let finished = project.check(pytest("--continue-on-collection-errors"));
    project.assert_scores(finished.assert_code(3).assert_says("SyntaxError"));
    assert_eq!(finished.unobserved("does not parse: line 2"), ["tests/test_broken.py"]);
    project
        .check(pytest(""))
        .assert_code(2)
        .assert_says("tests/test_broken.py: the file does not parse: line 2");
}

#[test]
fn a_killed_test_process_loses_one_test() {
    let killed = "import os\ndef test_killed():\n    os.kill(os.getpid(), 9)\n    assert os\n";
    for options in ["", "-n1"] {
        let project = Project::empty().with("test_it.py", format!("{ROTTEN}{killed}"));
        let finished = project.check(pytest(options));
        project.assert_scores(finished.assert_code(3));
        assert_eq!(finished.outcome("test_it.py::test_killed"), "unfinished");
        assert_eq!(finished.unobserved("process ended before"), ["test_it.py::test_killed"]);
    }
}

#[test]
fn a_test_that_exits_quietly_is_not_observed() {
    let exits = "import os\ndef test_exits():\n    os._exit(0)\n    assert os\n";
    let project = Project::empty().with("test_it.py", format!("{ROTTEN}{exits}"));
    let finished = project.check(pytest(""));
    assert_eq!(finished.assert_code(1).places_of(&["not-observed"]), ["test_it.py:1"]);
    assert_eq!(finished.unobserved("process ended before"), ["test_it.py::test_exits"]);
}

#[test]
fn a_file_that_changes_during_the_run_is_not_judged() {
    let edit = "with open('tests/test_late.py', 'a') as file:\n    file.write('# edited')\n";
    let late = ROTTEN.split("  #").next().unwrap();
    let project =
        rotten_project().with("conftest.py", edit).with("tests/test_late.py", format!("{late}\n"));
    let finished = project.check(pytest(""));
    assert_eq!(finished.places_of(&["not-observed"]), ["tests/test_late.py:1"]);
    assert_eq!(finished.places_of(&["fully-rotten"]).len(), 1);
    assert_eq!(finished.unobserved("changed during the run"), ["tests/test_late.py"]);
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_tests_run() {
    let project = rotten_project();
    let finished =
        run(project.greenrot(&["check", "--output", "missing/report", "--"]).args(pytest("")));
    finished.assert_code(2).assert_says("`missing/report`");
    assert!(!finished.stdout.contains("passed"));
}

#[test]
fn a_run_that_saw_nothing_keeps_the_last_good_one_but_not_as_current() {
    let project = rotten_project();
    run(&mut project.greenrot(&["report"])).assert_code(2).assert_says("greenrot check");
    project.check(pytest("")).assert_code(1);
    project.check(["true"]).assert_code(2);
    let refused = run(&mut project.greenrot(&["report"]));
    let (_, earlier) = refused.assert_code(2).stderr.rsplit_once("greenrot report ").unwrap();
    let arguments = ["report", "--format", "json", earlier.trim()];
    project.assert_scores(&run(&mut project.greenrot(&arguments)));
}
