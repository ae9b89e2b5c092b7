//! The sample projects give exactly the findings that their comments name.

use crate::support::Project;
use crate::{ALL_ENVIRONMENTS, pytest, python};

#[test]
fn the_shop_scores_on_every_python_and_pytest() {
    for environment in ALL_ENVIRONMENTS {
        let project = Project::sample("python-shop");
        let finished = project.check(python(environment, "-m pytest"));
        project.assert_scores(finished.assert_code(1));
        assert_eq!(finished.json()["not_observed"], serde_json::json!([]));
    }
}

#[test]
fn the_shop_scores_under_xdist() {
    for environment in ["oldest", "newest"] {
        let project = Project::sample("python-shop");
        project.assert_scores(project.check(python(environment, "-m pytest -n2")).assert_code(1));
    }
}

#[test]
fn the_shop_scores_without_rewriting_and_in_importlib_mode() {
    for options in ["--assert=plain", "--import-mode=importlib"] {
        let project = Project::sample("python-shop");
        project.assert_scores(&project.check(pytest(options)));
    }
}

#[test]
fn the_edge_cases_score() {
    let project = Project::sample("python-edges");
    let finished = project.check(python("usual", "-m pytest"));
    project.assert_scores(finished.assert_code(1));
    assert_eq!(
        finished.unobserved("a process that no probe watched"),
        ["tests/test_libraries.py::test_a_function_is_pickled_for_another_interpreter"]
    );
    let recompiled = "tests/test_libraries.py::test_source_is_compiled_again".to_owned();
    assert!(finished.unobserved("could not be watched").contains(&recompiled));
}

#[test]
fn the_unittest_project_scores_on_every_python() {
    for environment in ALL_ENVIRONMENTS {
        let project = Project::sample("python-unittest");
        let finished = project.check(python(environment, "-m unittest"));
        project.assert_scores(finished.assert_code(1));
        for (name, outcome) in [
            ("test_helper", "passed"),
            ("test_a_skipped_subtest_excuses", "passed"),
            ("test_skipped", "skipped"),
            ("test_expected_to_fail", "expected-failure"),
        ] {
            assert_eq!(finished.outcome(&format!("tests.test_plain.Plain.{name}")), outcome);
        }
    }
}

#[test]
fn a_failed_subtest_makes_its_test_fail() {
    let source = "\
import unittest
class Test(unittest.TestCase):
    def test_it(self):
        for number in (1, 2):
            with self.subTest(number):
                self.assertEqual(number, 2)
    def test_sound(self):
        self.assertTrue(self)
";
    for (command, id) in
        [("-m unittest", "test_it.Test.test_it"), ("-m pytest", "test_it.py::Test::test_it")]
    {
        let project = Project::empty().with("test_it.py", source);
        let finished = project.check(python("newest", command));
        project.assert_scores(finished.assert_code(3));
        assert_eq!(finished.outcome(id), "failed");
    }
}

#[test]
fn optimized_python_disables_the_asserts_that_pytest_does_not_rewrite() {
    let helper =
        "def check(number):\n    assert number == 2  # expect: cannot-fail disabled error\n";
    let test = "from helper import check\ndef test_it():\n    assert len('x')\n    check(1)\n";
    let project = Project::empty().with("tests/helper.py", helper).with("tests/test_it.py", test);
    project.assert_scores(project.check(python("newest", "-O -m pytest")).assert_code(1));
}

#[test]
fn a_filter_excuses_a_helper_and_accuses_no_test_that_it_left_out() {
    let source = "\
def check(items):
    assert items is not None
    for item in items:
        assert item  # expect: fully-rotten empty-loop note
def test_none():
    check([])
def test_some():
    check([1])
";
    for filter in ["-k none", "test_it.py::test_none"] {
        let project = Project::empty().with("test_it.py", source);
        project.assert_scores(project.check(pytest(filter)).assert_code(0));
    }
}

#[test]
fn a_thread_that_outlives_its_test_accuses_neither_test() {
    let source = "\
import threading
go, threads = threading.Event(), []
def test_starts_it():
    def work():
        go.wait()
        assert len(threads) == 2
    threads.append(threading.Thread(target=work))
    threads[0].start()
    assert threads
def test_lets_it_fail():
    go.set()
    threads[0].join()
    assert threads
";
    let project = Project::empty().with("test_it.py", source);
    project.assert_scores(project.check(pytest("")).assert_code(0));
}

#[test]
fn tests_that_run_side_by_side_are_not_accused_of_what_may_have_run() {
    let source = "\
import threading, unittest
both = threading.Barrier(2)
def check(test, items):
    both.wait()
    for item in items:
        test.assertTrue(item)
    both.wait()
class Test(unittest.TestCase):
    def test_none(self):
        check(self, [])
    def test_some(self):
        check(self, [1])
        for item in []:
            self.assertTrue(item)  # expect: fully-rotten empty-loop error
";
    let runner = "\
import threading, unittest, test_it
tests = unittest.defaultTestLoader.loadTestsFromModule(test_it)._tests[0]
for test in tests:
    threading.Thread(target=test.run, args=(unittest.TestResult(),)).start()
";
    let project = Project::empty().with("test_it.py", source).with("run.py", runner);
    let finished = project.check(python("newest", "run.py"));
    project.assert_scores(&finished);
    assert_eq!(finished.unobserved("not clear for which test").len(), 2);
}
