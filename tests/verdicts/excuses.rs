//! An excuse holds only where a missing test could have run the site, and an error only where no
//! sound test would look the same.

use crate::support::Project;
use crate::support::python::{ALL_ENVIRONMENTS, pytest, python};

const HELPERS: &str = "\
import pytest

def check_lines(lines):
    for line in lines:
        assert line  # expect: fully-rotten empty-loop error

def check_prices(prices):
    for price in prices:
        assert price  # expect: fully-rotten empty-loop warning

def test_quick():
    check_lines([])
    check_prices([])

@pytest.mark.slow
def test_slow():
    check_prices([4])
";

#[test]
fn a_test_that_is_left_out_excuses_only_the_helpers_that_it_calls() {
    let project = Project::empty().with("test_it.py", HELPERS);
    for filter in ["-k quick", "--deselect test_it.py::test_slow", "test_it.py::test_quick"] {
        let finished = project.check(pytest(filter));
        project.assert_scores(finished.assert_code(1));
        assert_eq!(finished.json()["left_out"], serde_json::json!(["test_it.py::test_slow"]));
    }
}

#[test]
fn a_missing_case_excuses_only_what_its_parameter_reaches() {
    let test = "\
import pytest

@pytest.mark.parametrize('prices', [[], pytest.param([4], marks=MARKS)], ids=['none', 'one'])
def test_it(prices):
    for line in ''.splitlines():
        assert line  # expect: fully-rotten empty-loop error
    for price in prices:
        assert price  # expect: fully-rotten empty-loop warning
";
    let skipped = Project::empty().with("test_it.py", test.replace("MARKS", "pytest.mark.skip"));
    skipped.assert_scores(skipped.check(pytest("")).assert_code(1));
    let unpicked = Project::empty().with("test_it.py", test.replace("MARKS", "()"));
    for environment in ALL_ENVIRONMENTS {
        let command = python(environment, "-m pytest test_it.py::test_it[none]");
        unpicked.assert_scores(unpicked.check(command).assert_code(1));
    }
}

#[test]
fn the_value_of_an_option_is_no_filter() {
    let test = "\
import unittest
class It(unittest.TestCase):
    def check(self, lines):
        for line in lines:
            self.assertTrue(line)  # expect: fully-rotten empty-loop error
    def test_it(self):
        self.check([])
";
    let project = Project::empty().with("test_it.py", test);
    for arguments in ["--durations 2", "test_it", "-k it"] {
        let finished = project.check(python("newest", &format!("-m unittest {arguments}")));
        project.assert_scores(finished.assert_code(1));
        assert_eq!(finished.json()["partial"], false);
    }
}

#[test]
fn what_the_run_cannot_show_is_no_error_and_is_not_woken() {
    let tests = "\
import pytest
from server import serve

def test_a_failure_becomes_a_response():
    def handler():
        raise AssertionError('out of tea')
    assert serve(handler) == 'out of tea'

def test_a_listeners_failure_is_ignored():
    def listener():
        raise AssertionError  # expect: swallowed-failure caught warning
    assert serve(listener) == ''

def test_either_outcome():
    try:
        number = int('tea')
        assert number == -1  # expect: context-dependent other-branch-asserted note
    except ValueError as error:
        assert 'tea' in str(error)

def check_task(task, **expected):
    assert task
    for name, value in expected.items():
        assert task[name] == value  # expect: fully-rotten empty-loop note

def test_task():
    check_task({'id': 1})
";
    let server = "def serve(handler):\n    try:\n        handler()\n    except Exception as error:\n        return str(error)\n";
    let project = Project::empty().with("test_it.py", tests).with("server.py", server);
    project.assert_scores(project.check(pytest("")).assert_code(0));
    crate::run(&mut project.greenrot(&["fix", "--wake"])).assert_code(0).assert_says("no edits");
}
