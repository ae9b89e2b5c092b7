//! Which tests run again, and what the last run then says.

use crate::support::Project;
use crate::{EMPTY_LOOP, MISSED_FAIL, pytest, python};

/// A test that leaves its name in a file.
fn witness(name: &str, more: &str) -> String {
    format!(
        "def test_{name}():\n    with open('ran', 'a') as ran:\n        ran.write('{name} ')\n    {more}\n"
    )
}

#[test]
fn the_tests_that_ran_an_edited_file_run_first_whatever_starts_them() {
    let helper = "def short(items):\n    for item in items:\n        if item > 9:\n            assert False\n";
    let project = Project::empty()
        .with("tests/checks.py", helper)
        .with(
            "tests/test_user.py",
            format!("from checks import short\n{}", witness("user", "short([1])")),
        )
        .with("tests/test_other.py", witness("other", "assert ran") + EMPTY_LOOP)
        .with("more/test_more.py", witness("more", "assert ran"))
        .with("Makefile", format!("test:\n\t{0} more\n\t{0} tests\n", pytest("").join(" ")));
    let make = || vec!["make".to_owned(), "test".to_owned()];
    let project = project.checked(make()).with("ran", "");
    project.fix("").assert_code(0).assert_says("running 1 of 4 tests");
    assert_eq!(project.read("ran"), "user more other user ");
    project.assert_last_run_is_whole(|| project.check(make()));
}

#[test]
fn unittest_and_xdist_are_narrowed_too_unless_the_whole_suite_is_asked_for() {
    let case = |name: &str, more: &str| {
        let body = witness(name, more).replace("():", "(self):").replace('\n', "\n    ");
        format!("import unittest\nclass Case(unittest.TestCase):\n    {body}")
    };
    let runs = [
        (python("newest", "-m unittest"), "", "a a b "),
        (python("newest", "-m pytest -n1"), "", "a a b "),
        (pytest(""), "--whole-suite", "a b "),
    ];
    for (command, options, expected) in runs {
        let project = Project::empty().with("test_a.py", case("a", "if not ran: assert False"));
        let project =
            project.with("test_b.py", case("b", "assert ran")).checked(command).with("ran", "");
        project.fix(options).assert_code(0);
        assert_eq!(project.read("ran"), expected);
    }
}

#[test]
fn a_command_that_stops_at_the_first_failure_still_sorts_every_woken_test() {
    let two = [EMPTY_LOOP, &EMPTY_LOOP.replace("test_", "test_another_")].concat();
    let script = format!("{0} test_a.py && {0} test_b.py", pytest("-x").join(" "));
    let project = Project::empty().with("test_a.py", two).with("test_b.py", EMPTY_LOOP);
    let project = project.checked(vec!["sh".into(), "-c".into(), script]);
    project.fix("--wake").assert_code(1).assert_says("3 tests woken: 0 passing, 3 failing");
    project.report().assert_code(2).assert_says("3 failed");
}

#[test]
fn a_test_that_needs_one_that_was_left_out_gets_the_whole_suite() {
    let project = Project::empty()
        .with("test_a.py", "import os\ndef test_sets():\n    os.shared = 1\n    assert os\n")
        .with(
            "test_b.py",
            format!("import os\ndef test_gets():\n    assert os.shared\n{MISSED_FAIL}"),
        )
        .checked(pytest(""));
    project
        .fix("")
        .assert_code(0)
        .assert_says("running the tests with 1 edit")
        .assert_says("1 edit in 1 file\n");
}

#[test]
fn a_woken_test_is_not_called_red_for_want_of_one_that_was_left_out() {
    let woken = "import os\ndef test_gets():\n    assert (os.shared == 1, 'not set')\n";
    let project = Project::empty()
        .with("test_a.py", "import os\ndef test_sets():\n    os.shared = 1\n    assert os\n")
        .with("test_b.py", woken)
        .checked(pytest(""));
    project.fix("--wake").assert_code(0).assert_says("1 test woken: 1 passing");
}

#[test]
fn an_edit_to_a_fixture_of_many_tests_reruns_them_all() {
    let fixture = "import pytest\n@pytest.fixture(scope='session', autouse=True)\ndef once():\n    if not pytest:\n        assert False\n";
    let project = Project::empty().with("conftest.py", fixture);
    let project = project
        .with("test_a.py", witness("a", "assert ran"))
        .with("test_b.py", witness("b", "assert ran"));
    let project = project.checked(pytest("")).with("ran", "");
    project.fix("").assert_code(0);
    assert_eq!(project.read("ran"), "a b ");
}
