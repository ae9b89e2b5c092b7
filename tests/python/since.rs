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
fn a_test_is_touched_through_what_overrides_or_hands_on_a_name() {
    let project = Project::empty()
        .with("pytest.ini", "[pytest]\npythonpath = tests\n")
        .with("tests/contract.py", "class Contract:\n    def test_made(self):\n        assert self.make()\n    def test_given(self, total):\n        assert total\n")
        .with("tests/conftest.py", CONFTEST)
        .with("tests/samples.py", "def full():\n    return [1]\ndef large():\n    return [2]\n")
        .with("tests/common.py", "from samples import full as items\ndef size():\n    return len(items())\n")
        .with("tests/sub/conftest.py", "import pytest\n@pytest.fixture\ndef prices():\n    return [4]\n")
        .with("tests/sub/test_sub.py", "from contract import Contract\nfrom common import items\nclass TestSub(Contract):\n    def make(self):\n        return items()\n    def test_own(self):\n        assert self.make()\n")
        .with("tests/test_top.py", "def test_top(total):\n    assert total\n")
        .committed();
    for (path, old, new) in [
        ("tests/samples.py", "[1]", "[3]"),
        ("tests/common.py", "full", "large"),
        ("tests/sub/conftest.py", "4", "5"),
    ] {
        project.edit(path, old, new);
        assert_eq!(
            since(&project).assert_code(0).test_names(),
            ["test_given", "test_made", "test_own"],
            "{path}"
        );
        project.revert();
    }
}

#[test]
fn what_the_runner_loads_or_shares_from_outside_reaches_every_test() {
    let repository = Project::empty()
        .with("uv.lock", "1\n")
        .with("shared/samples.py", "SIZE = 1\n")
        .with("other/pyproject.toml", "")
        .with("other/samples.py", "SIZE = 1\n")
        .with("own/pytest.ini", "[pytest]\npythonpath = ../shared\naddopts = -p tests.plugin\n")
        .with("own/tests/plugin.py", "LIMIT = 1\n")
        .with(
            "own/tests/test_a.py",
            "import samples, tests.plugin\ndef test_a():\n    assert samples.SIZE\n",
        )
        .with("own/build/test_b.py", "def test_b():\n    assert len('1')\n")
        .committed();
    for (path, says) in [
        ("uv.lock", "`../uv.lock` has changed"),
        ("shared/samples.py", "`../shared/samples.py` has changed"),
        ("own/tests/plugin.py", "which the runner loads for every test"),
        ("own/build/test_b.py", "1 test that the changes since main touch: 1 passed"),
        ("other/samples.py", "touch no test"),
    ] {
        repository.edit(path, "1", "2");
        run(repository
            .greenrot(&["check", "own", "--since", "main", "--"])
            .args(pytest("-q tests build")))
        .assert_code(0)
        .assert_says(says);
        repository.revert();
    }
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
    project.write("website/yarn.lock", "none\n");
    project.write("tests/unused_yet.py", "def check(x):\n    assert x\n");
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
        ("tests/data/test_carts.json", "3\n"),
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
    for passes_over in [
        "-q tests/test_carts.py",
        "-q -k test_old",
        "-q tests/test_carts.py::test_old tests/test_new.py::test_new",
    ] {
        let finished = since_with(&skipped, pytest(passes_over));
        assert!(finished.assert_code(0).findings().is_empty(), "{passes_over}");
        assert_eq!(finished.json()["partial"], !passes_over.contains("::"));
    }
    since_with(&skipped, vec!["true".into()]).assert_code(2).assert_says("no test was observed");
    let lost = suite().with("tests/test_new.py", "class TestNew:\n    def __init__(self): pass\n    def test_new(self):\n        assert self\n");
    assert_eq!(since(&lost).assert_code(1).places_of(&["never-run"]), ["tests/test_new.py:1"]);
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
