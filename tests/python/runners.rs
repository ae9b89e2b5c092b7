//! Runners, plugins and base classes under which a test could get lost.

use crate::support::python::{program, pytest, python};
use crate::support::{Project, run};

#[test]
fn every_test_is_judged_whatever_runs_it() {
    let project = Project::sample("python-plugins");
    let finished = project.check(python("plugins", "-m pytest"));
    project.assert_scores(finished.assert_code(1));
    assert_eq!(finished.json()["not_observed"], serde_json::json!([]));

    let own_run = project.expected().into_iter().filter(|row| row.starts_with("test_own_run.py"));
    let own_run = own_run.collect();
    for runner in ["unittest", "twisted.trial", "testtools.run"] {
        let finished = project.check(python("plugins", &format!("-m {runner} test_own_run")));
        assert_eq!(finished.assert_code(1).findings(), own_run, "{runner}");
        assert_eq!(finished.json()["tests"].as_array().unwrap().len(), 6, "{runner}");
    }
}

#[test]
fn a_file_that_only_inherits_its_tests_is_test_code_and_so_is_its_base() {
    let contract = "\
class ReceiptContract:
    def test_lines(self):
        for line in self.receipt.splitlines():
            assert 'tea' in line  # expect: fully-rotten empty-loop error
";
    let subclass = "from contract import ReceiptContract\n\nclass TestPlain(ReceiptContract):\n    receipt = ''\n";
    let project = Project::empty().with("contract.py", contract).with("test_plain.py", subclass);
    project.assert_scores(project.check(pytest("")).assert_code(1));
}

#[test]
fn a_tox_that_starts_python_with_dash_e_passes_the_probe_on() {
    let settings = "[tox]\nno_package = true\n[testenv]\nset_env = PYTHONPATH = {tox_root}\n\
                    commands = python -m unittest\n";
    let test = "\
import unittest
class It(unittest.TestCase):
    def test_it(self):
        for line in []:
            self.assertTrue(line)  # expect: fully-rotten empty-loop error
";
    let script = format!("#!{} -E\nfrom tox.run import run\nrun()\n", program("usual", "python"));
    let project = Project::empty().with("tox.ini", settings).with("test_it.py", test);
    project.write("bin/tox", script);
    run(project.command("chmod").args(["+x", "bin/tox"])).assert_code(0);
    let path = format!("{}/bin:{}", project.root.display(), std::env::var("PATH").unwrap());
    for command in [&["tox"][..], &["sh", "-c", "tox"]] {
        let mut check = project.greenrot(&["check", "--format", "json", "--"]);
        project.assert_scores(run(check.args(command).env("PATH", &path)).assert_code(1));
    }
}

#[test]
fn a_uv_project_runs_in_its_own_environment() {
    let project = crate::rotten_project();
    project.write(
        "pyproject.toml",
        "[project]\nname = 'shop'\nversion = '1'\n[dependency-groups]\ndev = ['pytest']\n",
    );
    std::fs::create_dir(project.root.join("bin")).unwrap();
    std::fs::copy(program("usual", "uv"), project.root.join("bin/uv")).unwrap();
    let path = format!("{}/bin:{}", project.root.display(), std::env::var("PATH").unwrap());
    let variables = [("PATH", &*path), ("UV_PYTHON_DOWNLOADS", "never"), ("UV_NATIVE_TLS", "1")];
    run(project.command("bin/uv").arg("lock").envs(variables)).assert_code(0);
    let finished = run(project.greenrot(&["check", "--format", "json"]).envs(variables));
    project.assert_scores(finished.assert_says("running `uv run --frozen python -m pytest`"));
}

#[test]
fn a_mock_sees_no_call_of_the_probe() {
    let test = "\
from unittest import mock
def test_it():
    with mock.patch('os.lstat') as lstat, mock.patch('os.getcwd') as getcwd:
        import tests.helpers.checks
    assert not lstat.called and not getcwd.called
";
    let project = Project::empty().with("tests/test_it.py", test).with("tests/__init__.py", "");
    project.write("tests/helpers/__init__.py", "");
    project.write("tests/helpers/checks.py", "def check(it):\n    assert it\n");
    project.check(pytest("")).assert_code(0);
}

#[test]
fn a_test_that_is_compiled_from_a_string_is_not_observed() {
    let source = "def test_plain():\n    assert len('a')\nexec('def test_made():\\n    pass')\n";
    let finished = Project::empty().with("test_it.py", source).check(pytest(""));
    assert_eq!(finished.assert_code(1).places_of(&["not-observed"]), ["test_it.py:1"]);
    finished.assert_says("compiled from a string");
}
