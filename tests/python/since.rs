//! `greenrot check --since`, under pytest and unittest.

use crate::support::python::{ALL_ENVIRONMENTS, pytest, python};
use crate::support::{Finished, Project, run};

const CONFTEST: &str = "\
import pytest

@pytest.fixture
def prices():
    return [3]

@pytest.fixture
def total(prices):
    return sum(prices)

@pytest.fixture
def name():
    return 'tea'
";

const CHECKS: &str = "\
import unittest

LIMIT = 10

def check_each(items):
    for item in items:
        assert item < LIMIT

def check_name(name):
    assert name

class Base(unittest.TestCase):
    def setUp(self):
        self.size = 1
";

const CARTS: &str = "\
from checks import check_each, check_name

def test_total(total):
    assert total == 3

def test_name(name):
    check_name(name)

def test_each():
    check_each([1])

def test_old():
    for item in list():
        assert item
";

const SIZES: &str = "\
import unittest
import checks

class TestSize(checks.Base):
    def test_size(self):
        self.assertTrue(self.size)

class TestPlain(unittest.TestCase):
    def test_plain(self):
        self.assertTrue(checks.__name__)
";

const ROTTEN: &str = "def test_new():\n    for item in list():\n        assert item\n";

fn suite() -> Project {
    Project::empty()
        .with("shop.py", "TAX = 1\n")
        .with("README.md", "A shop.\n")
        .with("tests/conftest.py", CONFTEST)
        .with("tests/checks.py", CHECKS)
        .with("tests/test_carts.py", CARTS)
        .with("tests/test_sizes.py", SIZES)
        .committed()
}

fn since_with(project: &Project, command: Vec<String>) -> Finished {
    run(project.greenrot(&["check", "--format", "json", "--since", "main", "--"]).args(command))
}

fn since(project: &Project) -> Finished {
    since_with(project, pytest("-q"))
}

#[test]
fn a_changed_helper_fixture_or_base_class_runs_only_its_users() {
    let project = suite();
    for (path, old, new, tests) in [
        ("tests/conftest.py", "[3]", "[1, 2]", &["test_total"][..]),
        ("tests/checks.py", "assert name", "assert name != ''", &["test_name"]),
        ("tests/checks.py", "LIMIT = 10", "LIMIT = 11", &["test_each"]),
        ("tests/checks.py", "size = 1", "size = 2", &["test_size"]),
        ("tests/test_sizes.py", "__name__", "__file__", &["test_plain", "test_size"]),
    ] {
        project.edit(path, old, new);
        let finished = since(&project);
        assert_eq!(finished.assert_code(0).test_names(), tests, "{new}");
        assert_eq!(finished.json()["partial"], false);
        project.revert();
    }
    project.edit(
        "tests/conftest.py",
        "@pytest.fixture\ndef name",
        "@pytest.fixture(autouse=True)\ndef name",
    );
    assert_eq!(since(&project).assert_code(1).test_names().len(), 6);
}

#[test]
fn only_the_findings_of_touched_tests_are_reported_by_every_runner() {
    let project = suite().with("tests/test_new.py", ROTTEN);
    let commands = ALL_ENVIRONMENTS.map(|it| python(it, "-m pytest -q"));
    for command in commands.into_iter().chain([pytest("-q -n 2")]) {
        let finished = since_with(&project, command);
        assert_eq!(finished.assert_code(1).places_of(&["fully-rotten"]), ["tests/test_new.py:3"]);
        assert_eq!(finished.test_names(), ["test_new"]);
    }
    run(&mut project.greenrot(&["report"]))
        .assert_code(1)
        .assert_says("1 test that the changes since main touch: 1 passed");

    let project = suite();
    project.edit("tests/checks.py", "size = 1", "size = 2");
    let finished = since_with(&project, python("newest", "-m unittest discover -s tests"));
    assert_eq!(finished.assert_code(0).test_names(), ["test_size"]);
    since_with(&project, python("usual", "-m pytest -q --cov=. --cov-fail-under=99"))
        .assert_code(0);
}

#[test]
fn a_site_that_a_test_left_out_could_run_is_not_accused() {
    let test = "from checks import check_each\ndef test_none():\n    check_each([])\n    assert len('a')\n";
    let project = suite().with("tests/test_new.py", test);
    let finished = since(&project);
    assert_eq!(
        Vec::from_iter(finished.assert_code(0).findings()),
        ["tests/checks.py:7 fully-rotten empty-loop note"]
    );

    // Set-up code counts as well, though no test names the helper.
    project.edit("tests/test_carts.py", "    check_each([1])", "    assert len('a')");
    project.edit("tests/checks.py", "self.size = 1", "self.size = 1\n        check_each([1])");
    project.git("commit -q -a -m second");
    project.git("branch -f main");
    since(&project).assert_code(0);

    project.edit("tests/checks.py", "        check_each([1])\n", "");
    assert_eq!(since(&project).assert_code(1).places_of(&["fully-rotten"]), ["tests/checks.py:7"]);
}

#[test]
fn a_change_that_touches_no_test_runs_nothing_and_keeps_the_last_run() {
    let project = suite();
    project.check(pytest("-q")).assert_code(1);
    let last_run = project.last_run();
    project.edit("shop.py", "1", "2");
    project.edit("README.md", "shop", "store");
    project.edit(
        "tests/conftest.py",
        "import pytest\n",
        "import os\nimport pytest\n\n# Why.\n@pytest.fixture\ndef home():\n    return os.sep\n",
    );
    project.write("tests/test_carts.py", CARTS.replace('\n', "\r\n"));
    let options =
        ["check", "--since", "main", "--output", "report.txt", "--save", "run.json", "--", "false"];
    for _ in 0..2 {
        run(&mut project.greenrot(&options))
            .assert_code(0)
            .assert_says("the changes since main touch no test");
    }
    run(&mut project.greenrot(&["report", "run.json"])).assert_code(0).assert_says("touch no test");
    assert_eq!(project.last_run(), last_run);
    run(&mut project.greenrot(&["report"])).assert_code(1);
}

#[test]
fn a_change_of_unknown_reach_runs_everything_and_says_why() {
    for (path, text) in [
        ("pytest.ini", "[pytest]\n"),
        ("tests/data/prices.csv", "3\n"),
        ("tests/plugin.py", "def pytest_configure(): pass\n"),
    ] {
        let finished = since(&suite().with(path, text));
        finished.assert_code(1).assert_says("checking every test, because").assert_says(path);
        assert_eq!(finished.test_names().len(), 6);
    }
    since(&suite().with("tests/test_new.py", "def test_new(:\n"))
        .assert_says("`tests/test_new.py` has changed, and the file does not parse");
}

#[test]
fn a_touched_test_that_fails_is_skipped_or_is_not_run_is_no_silent_pass() {
    since(&suite().with("tests/test_new.py", "def test_new():\n    assert len('')\n"))
        .assert_code(3);
    let skipped =
        suite().with("tests/test_new.py", "import pytest\ndef test_new():\n    pytest.skip()\n");
    assert_eq!(since(&skipped).assert_code(0).outcome("tests/test_new.py::test_new"), "skipped");
    since_with(&skipped, pytest("-q tests/test_carts.py"))
        .assert_code(2)
        .assert_says("only tests of tests/test_new.py were to run");
    let deleted = suite();
    deleted.git("rm -q tests/checks.py");
    since(&deleted).assert_code(2).assert_says("could not collect");
}

#[test]
fn a_baseline_keeps_its_other_lines_and_fix_keeps_to_the_touched_tests() {
    let project = suite().with("greenrot.toml", "baseline = 'known.jsonl'\n");
    run(project.greenrot(&["check", "--write-baseline", "known.jsonl", "--"]).args(pytest("-q")))
        .assert_code(0);
    project.git("add greenrot.toml");
    project.git("commit -q -m second");
    project.git("branch -f main");
    project.write("tests/test_new.py", ROTTEN);
    assert_eq!(since(&project).assert_code(1).json()["notices"], serde_json::json!([]));

    run(&mut project.greenrot(&["fix", "--wake"])).assert_code(1).assert_says("test_new");
    assert_eq!(project.read("tests/test_carts.py"), CARTS);
    assert_ne!(project.read("tests/test_new.py"), ROTTEN);
}

#[test]
fn a_shallow_clone_that_lacks_the_revision_is_explained() {
    let (original, clone) = (suite(), Project::empty());
    clone.git(&format!("clone -q --depth 1 file://{} .", original.root.display()));
    since(&clone).assert_code(2).assert_says("this clone is shallow, and lacks `main`");
}
