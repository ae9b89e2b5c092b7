//! Checks that run and cannot fail, and tests that no runner collects.

use crate::support::{Project, run};
use crate::{ALL_ENVIRONMENTS, pytest, python};

#[test]
fn each_family_is_found_on_every_python_and_pytest() {
    let commands = ALL_ENVIRONMENTS.map(|environment| python(environment, "-m pytest"));
    for command in commands.into_iter().chain([pytest("--assert=plain"), pytest("-n2")]) {
        let project = Project::sample("python-toothless");
        project.assert_scores(project.check(command).assert_code(1));
    }
}

#[test]
fn a_run_of_one_file_accuses_no_other_file() {
    let finished = Project::sample("python-toothless").check(pytest("tests/test_mocks.py"));
    assert!(finished.findings().iter().all(|it| it.starts_with("tests/test_mocks.py")));
}

#[test]
fn unittest_passes_over_a_misnamed_file_and_a_folder_that_is_no_package() {
    let test = "import unittest\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(str(1), '1')\n";
    let paths = ["test_found.py", "lost_test.py", "more/test_deeper.py"];
    let project = paths.iter().fold(Project::empty(), |project, path| project.with(path, test));
    let finished = project.check(python("usual", "-m unittest discover"));
    assert_eq!(finished.places_of(&["never-run"]), ["lost_test.py:4", "more/test_deeper.py:4"]);
}

#[test]
fn looking_at_a_value_runs_none_of_its_code_and_reports_none_of_it() {
    let test = "\
import pytest

CALLS = []


class Meta(type):
    def __getattribute__(cls, name):
        CALLS.append(name)
        return super().__getattribute__(name)


class Loud(metaclass=Meta):
    def __getattribute__(self, name):
        CALLS.append(name)
        return super().__getattribute__(name)

    def __len__(self):
        CALLS.append('len')
        return 1


def test_loud():
    make = [Loud()].pop
    CALLS.clear()
    assert make(), 3
    assert CALLS == ['len']


def test_secret():
    assert 'hun' 'ter2'.upper(), 7
";
    let project = Project::empty().with("test_it.py", test);
    let finished = project.check(pytest(""));
    assert_eq!(finished.outcome("test_it.py::test_loud"), "passed");
    assert_eq!(finished.places_of(&["cannot-fail"]), ["test_it.py:25", "test_it.py:30"]);
    assert!(!finished.stdout.contains("HUNTER2") && !project.last_run().contains("HUNTER2"));
}

#[test]
fn a_failure_in_which_the_probe_looks_at_values_reads_the_same() {
    let test = "\
import unittest


def test_call():
    assert 'a'.isdigit(), 3


def test_all():
    assert all(n > 1 for n in [1])


def test_attribute():
    assert (0).real


class T(unittest.TestCase):
    def test_pair(self):
        self.assertTrue([].copy(), [1])
";
    let project = Project::empty().with("test_it.py", test);
    let explanations = |text: &str| {
        let lines = text.lines().filter(|line| line.starts_with("E ") && !line.contains(" at 0x"));
        lines.map(String::from).collect::<Vec<_>>()
    };
    for environment in ALL_ENVIRONMENTS {
        let command = python(environment, "-m pytest");
        let plain = explanations(&run(project.command(&command[0]).args(&command[1..])).stdout);
        assert!(plain.len() > 4, "{plain:?}");
        assert_eq!(explanations(&project.check(command).stderr), plain);
    }
}

#[test]
fn an_assertion_of_the_projects_own_base_class_is_code_under_test() {
    let base = "import unittest\nclass HtmlTestCase(unittest.TestCase):\n    def assertHtmlEqual(self, a, b=''):\n        self.assertEqual(a.strip(), b)\n";
    let tests = "\
from unittest import mock
from pages import HtmlTestCase
class TestPages(HtmlTestCase):
    def test_space(self):
        self.assertHtmlEqual(' a', 'a')
    def test_only_keywords(self):
        page = mock.Mock(return_value='')
        self.assertHtmlEqual(a=page())
    def test_alone(self):
        self.assertNotEqual(' a'.strip(), 'b')  # expect: cannot-fail never-exercised warning
";
    let project = Project::empty().with("pages.py", base).with("test_pages.py", tests);
    project.assert_scores(&project.check(pytest("")));
}
