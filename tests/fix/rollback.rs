//! An edit that does harm is taken back, and no other with it.

use crate::support::Project;
use crate::{EMPTY_LOOP, MISSED_FAIL, pytest};

#[test]
fn a_woken_test_that_breaks_a_sound_one_is_rolled_back() {
    let source = "\
STOCK = [1]


def test_twice():
    assert STOCK.pop()


def test_sound():
    assert STOCK


def test_twice():
    assert STOCK is not None
";
    let project = Project::empty()
        .with("test_a.py", source)
        .with("test_b.py", EMPTY_LOOP)
        .checked(pytest(""));
    let finished = project.fix("--wake --todo");
    finished.assert_code(1).assert_says("rolled back[never-run] test_a.py:4: rename it `test_twice_2`: it turns test_a.py::test_sound red");
    let comment = "# TODO(greenrot): never-run (shadowed): replaced before it can run\n";
    assert_eq!(project.read("test_a.py"), source.replacen("def", &format!("{comment}def"), 1));
    assert!(project.read("test_b.py").contains("assert items"));
    project.assert_settled("--wake --todo");
}

#[test]
fn an_edit_that_breaks_collection_is_rolled_back() {
    let source = "\
import pytest


@pytest.mark.parametrize('missing', [1])
def test_twice():
    assert pytest


def test_twice():
    assert pytest
";
    let project = Project::empty()
        .with("test_a.py", source)
        .with("test_b.py", MISSED_FAIL)
        .checked(pytest(""));
    project
        .fix("--wake")
        .assert_code(0)
        .assert_says("it breaks compilation or collection")
        .assert_says("1 edit in 1 file; 1 rolled back");
    assert_eq!(project.read("test_a.py"), source);
    project.assert_last_run_is_whole(|| project.check(pytest("")));
}

#[test]
fn a_default_fix_that_turns_its_test_red_is_rolled_back() {
    // The import that the fix adds moves the line.
    let source = "import sys\ndef test_line():\n    if sys._getframe().f_lineno != 3:\n        assert False\n";
    let project = Project::empty().with("test_it.py", source).checked(pytest(""));
    project
        .fix("")
        .assert_code(0)
        .assert_says("use `pytest.fail`: it turns test_it.py::test_line red");
    assert_eq!(project.read("test_it.py"), source);
}

#[test]
fn an_edit_that_makes_nothing_count_is_rolled_back() {
    let source = "def test_twice():\n    assert dir()\ndef test_twice():\n    assert dir\n";
    let project =
        Project::empty().with("test_it.py", source).checked(pytest("test_it.py::test_twice"));
    project.fix("--wake").assert_code(0).assert_says("the runner still does not run the test");
    assert_eq!(project.read("test_it.py"), source);
}

#[test]
fn no_edit_is_blamed_for_code_that_broke_since_the_run() {
    let source = format!("import shop\ndef test_shop():\n    assert shop.OPEN\n{MISSED_FAIL}");
    let project = Project::empty()
        .with("shop.py", "OPEN = True")
        .with("test_it.py", source)
        .checked(pytest(""));
    project.write("shop.py", "OPEN = False");
    project.fix("").assert_code(0).assert_says("1 edit in 1 file\n");
    assert_eq!(project.report().outcome("test_it.py::test_shop"), "failed");
}

#[test]
fn a_command_that_no_longer_runs_leaves_every_file_as_it_was() {
    let project =
        Project::empty().with("test_it.py", MISSED_FAIL).with("test.sh", pytest("").join(" "));
    let project = project.checked(vec!["sh".into(), "test.sh".into()]).with("test.sh", "exit 7");
    project
        .fix("")
        .assert_code(2)
        .assert_says("no longer runs any test")
        .assert_says("no edit was kept");
    assert_eq!(project.read("test_it.py"), MISSED_FAIL);
}
