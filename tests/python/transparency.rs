//! The probe changes nothing that a suite or its maintainer can see.

use crate::support::{Project, run};
use crate::{ALL_ENVIRONMENTS, ROTTEN, plain, pytest, python, rotten_project};

const FAILING: &str = r#"
import unittest
from unittest import mock

import pytest

from checks import is_even


def test_operands():
    """A docstring."""
    items = [1, 2]
    assert len(items) == 3 and items[0], "a message"


def test_helper():
    is_even(
        3,
    )


def test_raises():
    with pytest.raises(ValueError):
        int("1")


def test_lambda():
    printer = mock.Mock(name="printer")
    (lambda: printer.assert_called_with(1))()


def test_chained():
    try:
        assert test_operands.__doc__ is None
    except AssertionError as error:
        raise ValueError("second") from error


class Test(unittest.TestCase):
    def test_unittest(self):
        """Its own docstring."""
        for number in (1, 2):
            [self.assertEqual(number, it) for it in (1,)]

    def test_passes(self):
        self.assertTrue(self.id())
"#;

const CHECKS: &str = "def is_even(number):\n    assert number % 2 == 0, number\n";

/// A runner's output, less the lines that tell the time.
fn timeless(output: &str) -> Vec<&str> {
    let tells_time = |line: &&str| {
        line.contains(" in ") && (line.contains("failed") || line.starts_with("Ran "))
    };
    output.lines().filter(|line| !tells_time(line)).collect()
}

#[test]
fn failures_read_the_same() {
    for environment in ALL_ENVIRONMENTS {
        for command in [
            "-m pytest -v --tb=short -p no:cacheprovider",
            "-m pytest -q --tb=native",
            "-m unittest discover -v -s tests",
        ] {
            let project =
                Project::empty().with("tests/test_it.py", FAILING).with("tests/checks.py", CHECKS);
            let command = python(environment, command);
            let expected = plain(&project, &command);
            let expected = expected.stdout + &expected.stderr;
            let finished = project.check(&command);
            finished.assert_code(3);
            assert!(expected.contains("1 != 2") || expected.contains("2 != 1"), "{expected}");
            let (mut got, mut expected) = (timeless(&finished.stderr), timeless(&expected));
            // The two streams are joined in another order.
            got.sort_unstable();
            expected.sort_unstable();
            assert_eq!(got, expected, "{command:?}");
        }
    }
}

#[test]
fn a_test_sees_no_trace_of_the_probe() {
    let source = r#"
import builtins, os, subprocess, sys
def test_it():
    """Kept."""
    local = 1
    assert test_it.__doc__ == "Kept."
    assert [name for name in locals() if name.isidentifier()] == ["local"]
    assert os.environ["PYTHONPATH"] == "mine"
    names = [*globals(), *vars(builtins), *sys.modules, *sys.path, *map(repr, sys.meta_path)]
    assert [name for name in names if "greenrot" in name and not name.startswith(sys.prefix) and not name.startswith(sys.base_prefix)] == []
    assert "TOX_OVERRIDE" not in os.environ
    assert sys.gettrace() is None
    assert sys.modules["sitecustomize"].MINE
    child = [sys.executable, "-c", "import importlib.machinery as it; print('get_code' in vars(it.SourceFileLoader))"]
    assert subprocess.check_output(child).strip() == b"False"
"#;
    let project =
        Project::empty().with("test_it.py", source).with("mine/sitecustomize.py", "MINE = True\n");
    run(project
        .greenrot(&["check", "--"])
        .args(pytest(""))
        .env("PYTHONPATH", "mine")
        .env_remove("TOX_OVERRIDE"))
    .assert_code(0);
}

#[test]
fn warnings_as_errors_give_the_same_outcomes() {
    for (environment, options) in [("oldest", ""), ("newest", "-X dev -W error")] {
        let project = rotten_project();
        let command = python(
            environment,
            &format!("{options} -m pytest -W error -p no:xdist -p no:pytest_forked"),
        );
        plain(&project, &command).assert_code(0);
        project.assert_scores(project.check(&command).assert_code(1));
    }
    // The warning comes when the file is compiled, which the probe must neither hide nor cache away.
    let project =
        rotten_project().with("tests/test_warns.py", "def test_it():\n    assert '\\d'.strip()\n");
    for _ in 0..2 {
        project
            .check(pytest("-W error --continue-on-collection-errors"))
            .assert_code(3)
            .assert_says("invalid escape sequence");
    }
}

#[test]
fn bytecode_caches_neither_leak_the_probe_nor_hide_it() {
    let project = Project::sample("python-shop");
    let sources: Vec<_> = project.files().iter().map(|path| project.read(path)).collect();
    let command = pytest("-p no:cacheprovider");
    project.assert_scores(&project.check(&command));
    plain(&project, &command).assert_code(0);
    let is_cache = |path: &String| path.ends_with(".pyc");
    assert!(project.files().iter().any(|path| is_cache(path) && path.contains("test_rotten")));
    project.assert_scores(&project.check(&command));
    let (caches, files): (Vec<_>, Vec<_>) = project.files().into_iter().partition(is_cache);
    for path in caches {
        let bytes = std::fs::read(project.root.join(&path)).unwrap();
        assert!(!bytes.windows(8).any(|window| window == b"greenrot"), "{path}");
    }
    assert_eq!(files.iter().map(|path| project.read(path)).collect::<Vec<_>>(), sources);
}

#[test]
fn cached_code_follows_a_change_in_another_file() {
    let test = "from checks import check\ndef test_it():\n    assert check\n    for item in []:\n        check(item)\n";
    let project = Project::empty()
        .with("tests/test_it.py", test)
        .with("tests/checks.py", "def check(item):\n    pass\n");
    project.check(pytest("")).assert_code(0);
    project.write("tests/checks.py", "def check(item):\n    assert item\n");
    project.check(pytest("")).assert_code(1);
}

#[test]
fn coverage_reports_the_same() {
    for options in
        ["--cov --cov-branch --cov-report=term-missing", "--cov=. --cov-report=term-missing -n2"]
    {
        let project = Project::sample("python-shop");
        let command = python("usual", &format!("-m pytest -q {options}"));
        let table = |output: &str| -> Vec<String> {
            let rows = output.lines().skip_while(|line| !line.starts_with("Name "));
            rows.take_while(|line| !line.contains(" passed")).map(String::from).collect()
        };
        let expected = table(&plain(&project, &command).stdout);
        let finished = project.check(&command);
        project.assert_scores(&finished);
        assert!(expected.iter().any(|row| row.contains("test_rotten.py")));
        assert_eq!(table(&finished.stderr), expected);
    }
}

#[test]
fn a_debugger_stops_where_it_would() {
    let source = ROTTEN.replace("    for", "    number = 6 * 7\n    breakpoint()\n    for");
    let project =
        Project::empty().with("test_it.py", source).with("keys", "p number + 1\ncontinue\n");
    let keys = std::fs::File::open(project.root.join("keys")).unwrap();
    let finished =
        run(project.greenrot(&["check", "--format", "json", "--"]).args(pytest("")).stdin(keys));
    project.assert_scores(finished.assert_says("(Pdb) 43").assert_says("test_rotten()"));
}

#[test]
fn mocks_of_the_standard_library_do_not_reach_the_probe() {
    let source = "\
import os
from unittest import mock
import pytest
@pytest.fixture(scope='session', autouse=True)
def no_system():
    os.closerange(50, 1000)
    broken = mock.Mock(side_effect=OSError)
    with mock.patch('os.open', broken), mock.patch('os.write', broken), mock.patch('json.dumps', broken):
        yield
    assert not broken.called
def test_first():
    assert os.sep
";
    let project = Project::empty().with("test_it.py", source.to_owned() + ROTTEN);
    project.assert_scores(project.check(pytest("")).assert_code(1));
}

#[test]
fn an_error_in_the_probe_costs_no_test() {
    let source = "\
class Touchy:
    def __getattr__(self, name):
        raise (RuntimeError if name == 'func' else AttributeError)(name)
def test_touchy():
    assert Touchy
test_touchy.func = Touchy()
";
    let project = rotten_project().with("tests/test_touchy.py", source);
    let finished = project.check(pytest(""));
    finished.assert_code(1).assert_says("2 passed");
    assert_eq!(finished.places_of(&["fully-rotten", "not-observed"]).len(), 2);
    assert_eq!(finished.unobserved("could not follow pytest"), ["RuntimeError('func')"]);
}
