//! pytest and unittest.

use crate::support::python::python;
use crate::support::{Project, run};
use crate::{assert_scores, mutate_with_pytest, mutating, small_project, verdicts};

#[test]
fn the_shared_cases_under_xdist_with_coverage() {
    let (project, command) =
        (Project::sample("pseudo-python"), python("usual", "-m pytest -n 2 --cov=depot"));
    assert_scores(&project, &run(&mut mutating(&project, &[], &command)));
}

#[test]
fn the_oldest_python_and_pytest() {
    let finished = run(&mut mutating(&small_project(), &[], &python("oldest", "-m pytest -n 2")));
    assert_eq!(verdicts(&finished), ["double tested", "note pseudo-tested", "warn pseudo-tested"]);
}

#[test]
fn state_order_children_and_hangs() {
    let project = Project::sample("pseudo-traps");
    assert_scores(&project, &mutate_with_pytest(&project, &[]));
}

#[test]
fn a_test_that_passes_every_second_time_kills_nothing_and_hides_nothing() {
    let outside = Project::empty();
    let test = format!(
        "\n\ndef test_flaky():\n    shop.warn(1)\n    mark = __import__('pathlib').Path('{}/mark')\n\
         \x20   mark.unlink() if mark.exists() else mark.touch()\n    assert mark.exists()\n",
        outside.root.display()
    );
    let project = small_project();
    project.write("test_shop.py", project.read("test_shop.py") + &test);
    let finished = mutate_with_pytest(&project, &[]);
    assert_eq!(verdicts(&finished), ["double tested", "note pseudo-tested", "warn pseudo-tested"]);
}

#[test]
fn unittest_with_class_set_up_and_subtests() {
    let tests = "import unittest\nimport shop\n\nclass ShopTest(unittest.TestCase):\n\
                 \x20   @classmethod\n    def setUpClass(cls):\n        shop.warn(1)\n        assert shop.NOTES\n\n\
                 \x20   def test_double(self):\n        shop.note(1)\n        with self.subTest():\n\
                 \x20           self.assertEqual(shop.double(2), 4)\n";
    let project = small_project().with("test_shop.py", tests);
    let finished = run(&mut mutating(&project, &[], &python("usual", "-m unittest")));
    assert_eq!(verdicts(&finished), ["double tested", "note pseudo-tested", "warn tested"]);
    assert_eq!(finished.json()["findings"][0]["tests"][0], "test_shop.ShopTest.test_double");
}

#[test]
fn an_installed_copy_is_mutated_through_a_script_that_replaces_the_path() {
    let (project, site) = (small_project(), Project::empty());
    std::fs::create_dir(project.root.join("src")).unwrap();
    std::fs::rename(project.root.join("shop.py"), project.root.join("src/shop.py")).unwrap();
    site.write("shop.py", project.read("src/shop.py"));
    let script = format!("PYTHONPATH='{}' pytest -q", site.root.display());
    let project = project.with_script("run-tests", &script);
    let bin = crate::support::tool("python/newest/bin");
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    let mutate = || run(mutating(&project, &[], &["./run-tests"]).env("PATH", &path));
    assert_eq!(verdicts(&mutate()), ["double tested", "note pseudo-tested", "warn pseudo-tested"]);

    site.write("shop.py", project.read("src/shop.py") + "# an older copy\n");
    mutate().assert_code(2).assert_says("the tests ran none of the project's functions");
}

#[test]
fn a_function_that_a_python_without_the_probe_may_check_is_not_accused() {
    let test = "import subprocess, sys\n\ndef test_note():\n    code = 'import shop; shop.note(1); assert shop.NOTES'\n\
                \x20   subprocess.run(f\"{sys.executable} -E -c '{code}'\", shell=True, check=True)\n";
    let finished = mutate_with_pytest(&small_project().with("test_apart.py", test), &[]);
    assert_eq!(verdicts(&finished), ["double tested", "note unknown", "warn unknown"]);
    assert_eq!(finished.unobserved("`-E`").len(), 2);
}

#[test]
fn a_red_suite_and_a_suite_that_is_not_seen_are_errors() {
    let project = small_project().with("test_red.py", "def test_red():\n    assert False\n");
    let finished = mutate_with_pytest(&project, &[]);
    finished
        .assert_code(3)
        .assert_says("the tests fail before any function is replaced: test_red.py::test_red");
    assert_eq!(finished.stdout, "");
    run(&mut mutating(&project, &[], &["true"])).assert_code(2).assert_says("no test was observed");
    run(&mut mutating(&project, &[], &["jest"]))
        .assert_code(2)
        .assert_says("works for Python and Java");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_verdicts_and_a_broken_one_is_named() {
    let project = small_project().with("broken.py", "def f(:\n");
    let saved = format!("# coding: latin-1\n# caf\u{e9}\n{}", project.read("shop.py"))
        .replace('\n', "\r\n");
    project.write("shop.py", saved.chars().map(|it| it as u8).collect::<Vec<_>>());
    let finished = mutate_with_pytest(&project, &[]);
    assert_eq!(verdicts(&finished), ["double tested", "note pseudo-tested", "warn pseudo-tested"]);
    assert_eq!(finished.unobserved("does not parse"), ["broken.py"]);
}
