//! Exit code 0 means that greenrot looked.

use crate::support::Project;
use crate::support::jdk::{JUNIT4, Jdk};
use crate::support::python::{pytest, python};
use crate::{ROTTEN, SOUND};

#[test]
fn a_file_that_cannot_be_read_is_an_error_until_it_is_accepted() {
    let large = format!("SAMPLE = '{}'\n{ROTTEN}", "x".repeat(5 << 20));
    let project = Project::empty().with("test_a.py", SOUND).with("test_large.py", &large);
    project
        .check_with("", "")
        .assert_code(1)
        .assert_says("error[not-observed]")
        .assert_says("4 MiB");

    project.report("--write-baseline known").assert_code(0);
    project.check_with("--baseline known", "").assert_code(0);

    project.write(
        "test_large.py",
        format!("# greenrot: allow(not-observed) it is generated\n{large}"),
    );
    project.check_with("", "").assert_code(0);

    project.write("test_large.py", large);
    project.write("greenrot.toml", "exclude = ['test_large.py']");
    project.check_with("", "").assert_code(0);
}

#[test]
fn a_doctest_is_only_counted() {
    let project = Project::empty().with("test_a.py", SOUND);
    project.write("shop.py", "def one():\n    '''\n    >>> one()\n    1\n    '''\n    return 1\n");
    let finished = project.check(pytest("--doctest-modules"));
    assert_eq!(finished.assert_code(0).unobserved("no function"), ["shop.py::shop.one"]);
}

#[test]
fn a_test_that_ran_from_an_installed_copy_is_an_error() {
    let project = Project::empty().with("test_a.py", SOUND).with("src/shop/test_b.py", ROTTEN);
    project.write(".venv/site-packages/shop/test_b.py", ROTTEN);
    let finished = project.check(pytest("test_a.py .venv/site-packages/shop"));
    assert_eq!(
        finished.assert_code(1).findings(),
        ["src/shop/test_b.py:1 not-observed unwatched-file error".into()].into()
    );
    finished.assert_says("an installed copy");
}

#[test]
fn a_java_file_that_cannot_be_read_is_an_error_with_its_tests() {
    let class = |name: &str, comment: &str| {
        format!(
            "public class {name} {{ @org.junit.Test public void it() {{ assert 1 < \"ab\".length(); }} }} //{comment}"
        )
    };
    let project = Project::empty().with("test/ATest.java", class("ATest", ""));
    project.write("test/BigTest.java", class("BigTest", &"x".repeat(5 << 20)));
    let jdk = Jdk::new(17, &["junit4"]);
    let finished = jdk.compile(&project, &[]).check(&project, &[JUNIT4, "ATest", "BigTest"]);
    assert_eq!(
        finished.assert_code(1).findings(),
        ["test/BigTest.java:1 not-observed unwatched-file error".into()].into()
    );
    assert_eq!(finished.json()["findings"][0]["tests"][0], "BigTest#it");
    jdk.check(&project, &[JUNIT4, "ATest"]).assert_code(0);
}

#[test]
fn a_run_in_which_no_test_passed_is_exit_2() {
    let skipped = "\
import unittest
class It(unittest.TestCase):
    @unittest.skip('later')
    def test_it(self):
        self.assertTrue(len(''))
";
    let project = Project::empty().with("test_it.py", skipped);
    for command in [pytest(""), python("usual", "-m unittest")] {
        project
            .check(command)
            .assert_code(2)
            .assert_says("no test passed")
            .assert_says("1 skipped");
    }
}

#[test]
fn a_suite_that_fails_whole_is_exit_2_and_a_red_part_of_one_is_exit_3() {
    let red = "def test_a():\n    assert len('')\ndef test_b():\n    assert len('')\n";
    let project = Project::empty().with("test_it.py", red);
    project.check(pytest("")).assert_code(2).assert_says("2 failed");
    project.check(pytest("test_it.py::test_a")).assert_code(3);
}

#[test]
fn a_second_pytest_that_keeps_the_probe_out_is_an_error() {
    let project = Project::empty().with("test_a.py", SOUND).with("more/test_b.py", SOUND);
    let script = format!("{0} test_a.py && PYTHONPATH=src {0} more", pytest("").join(" "));
    let finished = project.check(["sh", "-c", &script]);
    assert_eq!(finished.assert_code(1).places_of(&["not-observed"]), ["more/test_b.py:1"]);
    project.check(pytest("test_a.py")).assert_code(0);
}

#[test]
fn two_tests_with_one_id_are_two_tests() {
    let project = Project::empty().with("billing/test_it.py", ROTTEN);
    project.write("shop/test_it.py", ROTTEN.replace("[]", "['tea']"));
    let each = format!("for it in shop billing; do (cd $it && {}); done", pytest("").join(" "));
    let finished = project.check(["sh", "-c", &each]);
    assert_eq!(
        finished.assert_code(1).findings(),
        ["billing/test_it.py:3 fully-rotten empty-loop error".into()].into()
    );
    assert_eq!(finished.json()["tests"].as_array().unwrap().len(), 2);
}

#[test]
fn a_failed_check_leaves_no_earlier_result_looking_current() {
    let project = Project::empty().with("test_it.py", SOUND);
    let options = "--format json --output report.json --save run.json";
    for (file, text) in [("conftest.py", "raise SystemExit(4)"), ("greenrot.toml", "no toml")] {
        project.check_with(options, "").assert_code(0);
        project.report("").assert_code(0);
        project.write(file, text);
        project.check_with(options, "").assert_code(2);
        std::fs::remove_file(project.root.join(file)).unwrap();
        assert!(
            !project.root.join("report.json").exists() && !project.root.join("run.json").exists()
        );
        project.report("").assert_code(2).assert_says("the last check of");
        project.report(project.state("last-run.json").to_str().unwrap()).assert_code(0);
    }
}

#[test]
fn a_baseline_keeps_the_lines_of_tests_that_did_not_run() {
    let skipping = "import os, pytest\nif os.path.exists('skip'):\n    pytest.skip('no', allow_module_level=True)\n";
    let project =
        Project::empty().with("test_a.py", SOUND).with("test_b.py", [skipping, ROTTEN].concat());
    project.check_with("--write-baseline known", "").assert_code(0);
    let whole = project.read("known");
    project.write("skip", "");
    project.check_with("--write-baseline known", "").assert_code(0);
    assert_eq!(project.read("known"), whole);
    project.write("test_b.py", SOUND);
    project.check_with("--write-baseline known", "").assert_code(0);
    assert!(!project.read("known").contains("test_rotten"));
}
