//! The findings of the last run, and of a test that is checked from the editor.

use serde_json::json;

use crate::neovim::{Neovim, wait_until};
use crate::support::python::pytest;
use crate::support::run;
use crate::{LOOP, TESTS, TUPLE, at, project_with};

#[test]
fn the_last_runs_findings_follow_their_lines_and_go_when_their_test_changes() {
    let project = project_with(TESTS);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&[&at(6, TUPLE)]);
    run(&mut project.greenrot(&["check"])).assert_code(1);
    neovim.assert_comes_to_show(&[&at(2, LOOP), &at(6, TUPLE)]);

    neovim.replace(1..1, &["import os", "NAME = 'é😀'"]);
    neovim.assert_shows(&[&at(4, LOOP), &at(8, TUPLE)]);
    neovim.replace(6..6, &["    assert os"]);
    neovim.assert_shows(&[&at(9, TUPLE)]);
    neovim.replace(6..7, &[]);
    neovim.assert_shows(&[&at(4, LOOP), &at(8, TUPLE)]);

    // The run is the only text of this file that the next server can parse.
    neovim.replace(1..1, &["class"]);
    neovim.command("write");
    Neovim::open(&project, "test_a.py").assert_shows(&[&at(5, LOOP), &at(9, TUPLE)]);
}

#[test]
fn a_finding_in_a_helper_goes_when_its_test_in_another_file_changes() {
    let tests = "from conftest import check\ndef test_a():\n    check([])\n";
    let helper = "def check(items):\n    for item in items:\n        assert item\n";
    let project = project_with(tests).with("conftest.py", helper);
    run(&mut project.greenrot(&["check"])).assert_code(1);
    let mut neovim = Neovim::open(&project, "conftest.py");
    neovim.assert_shows(&["2 fully-rotten ERROR for item in items"]);
    neovim.command("edit test_a.py");
    neovim.assert_shows(&[]);
    neovim.replace(3..4, &["    check([1])"]);
    neovim.command("write | edit conftest.py");
    neovim.assert_comes_to_show(&[]);
}

#[test]
fn the_test_under_the_cursor_is_checked_alone() {
    let project = project_with(&format!(
        "{TESTS}\ndef test_red():\n    open('ran', 'w')\n    assert len('')\n"
    ));
    let mut neovim = Neovim::open(&project, "test_a.py");
    let check = |neovim: &mut Neovim, text: &str| {
        neovim.step(json!(["apply", text, "check this test"]));
        neovim.ask(json!(["message"]))
    };
    neovim.assert_shows(&[&at(6, TUPLE)]);
    assert_eq!(
        check(&mut neovim, "for item"),
        "greenrot: `test_a.py::test_loop` passed, with 1 finding in test_a.py"
    );
    neovim.assert_shows(&[&at(2, LOOP), &at(6, TUPLE)]);
    assert!(!project.root.join("ran").exists() && !project.state("last-run.json").exists());
    assert!(check(&mut neovim, "open(").contains("`test_a.py::test_red` failed: AssertionError"));

    neovim.replace(2..3, &["    for item in 'a':"]);
    assert!(check(&mut neovim, "for item").contains("save `test_a.py` first"));
    neovim.command("write");
    assert!(check(&mut neovim, "for item").ends_with("passed, with no error or warning"));
}

#[test]
fn a_finding_goes_when_test_code_that_its_test_names_changes() {
    let tests = "ITEMS = [\n]\ndef items():\n    return ITEMS\ndef test_a():\n    for item in items():\n        assert item\ndef tets_lost():\n    assert ITEMS\n";
    let (project, lost) = (project_with(tests), "never-run ERROR tets_lost");
    run(&mut project.greenrot(&["check"])).assert_code(1);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&["6 fully-rotten ERROR for item in items()", &at(8, lost)]);
    neovim.replace(2..2, &["    1,"]);
    neovim.assert_shows(&[&at(9, lost)]);
    project.write("test_b.py", "import test_a\ndef test_b():\n    test_a.tets_lost()\n");
    neovim.command("write");
    neovim.assert_comes_to_show(&[]);
}

#[test]
fn a_run_of_a_few_tests_leaves_the_findings_of_the_others() {
    let project = project_with(TESTS).committed();
    run(&mut project.greenrot(&["check"])).assert_code(1);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&[&at(2, LOOP), &at(6, TUPLE)]);
    project.write("test_b.py", TESTS);
    run(&mut project.greenrot(&["check", "--since", "main"])).assert_code(1);
    for path in ["test_b.py", "test_a.py"] {
        neovim.command(&format!("edit {path}"));
        neovim.assert_comes_to_show(&[&at(2, LOOP), &at(6, TUPLE)]);
    }
}

#[test]
fn a_new_check_stops_one_that_hangs_and_the_projects_reports_stay() {
    let project = project_with(&format!(
        "{TESTS}def test_hangs():\n    open('began', 'w')\n    __import__('time').sleep(600)\n"
    ));
    run(project.greenrot(&["check", "--"]).args(pytest("--junitxml=all.xml -k not(hangs)")))
        .assert_code(1);
    let (report, mut neovim) = (project.read("all.xml"), Neovim::open(&project, "test_a.py"));
    neovim.assert_shows(&[&at(2, LOOP), &at(6, TUPLE)]);
    neovim.step(json!(["apply", "sleep", "check this test"]));
    wait_until(|| project.root.join("began").exists());
    assert!(project.root.join("began").exists());
    neovim.step(json!(["apply", "for item", "check this test"]));
    while !neovim.ask(json!(["message"])).contains("`test_a.py::test_loop` passed") {}
    assert_eq!(project.read("all.xml"), report);
}
