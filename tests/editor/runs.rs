//! The findings of the last run, and of a test that is checked from the editor.

use serde_json::json;

use crate::neovim::Neovim;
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
