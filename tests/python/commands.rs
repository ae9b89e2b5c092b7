//! The ways in which projects start their tests.

use std::path::Path;

use crate::support::{Finished, Project, run, tool};
use crate::{ROTTEN, plain, program, pytest, python, rotten_project};

fn detect(project: &Project) -> Finished {
    run(&mut project.greenrot(&["check", "--format", "json"]))
}

fn make_environment(project: &Project, folder: &str) {
    plain(project, &python("usual", &format!("-m venv --without-pip {folder}"))).assert_code(0);
}

/// Makes pytest importable from a project's environment, with no download.
fn lend_packages(project: &Project, folder: &str) {
    let packages = tool("python/usual/lib/python3.11/site-packages");
    project.write(
        &format!("{folder}/lib/python3.11/site-packages/lent.pth"),
        packages.to_str().unwrap(),
    );
}

fn entries(folder: &Path) -> usize {
    ignore::WalkBuilder::new(folder).standard_filters(false).build().count()
}

#[test]
fn it_finds_the_projects_environment_and_installs_nothing() {
    let project = rotten_project();
    make_environment(&project, ".venv");
    lend_packages(&project, ".venv");
    let before = entries(&project.root.join(".venv"));
    let finished = detect(&project);
    project.assert_scores(finished.assert_says("running `.venv/bin/python -m pytest`"));
    assert_eq!(entries(&project.root.join(".venv")), before);
}

#[test]
fn without_pytest_it_runs_unittest() {
    let source = "\
import unittest
class Test(unittest.TestCase):
    def test_it(self):
        for item in []:
            self.assertTrue(item)  # expect: fully-rotten empty-loop error
";
    let project = Project::empty().with("tests/test_it.py", source);
    make_environment(&project, "env");
    project.assert_scores(
        detect(&project).assert_says("running `env/bin/python -m unittest discover -s tests`"),
    );
}

#[test]
fn a_tests_id_is_one_that_pytest_accepts() {
    let project = Project::sample("python-shop");
    let report = project.check(pytest("")).json();
    let ids =
        report["tests"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned());
    plain(&project, &[pytest("-q"), ids.collect()].concat())
        .assert_code(0)
        .assert_says("48 passed");
}

#[test]
fn it_works_through_make_even_where_the_recipe_sets_pythonpath() {
    let project = Project::empty()
        .with("src/shop.py", "")
        .with("tests/test_it.py", format!("import shop\n{ROTTEN}"))
        .with("Makefile", "test:\n\tPYTHONPATH=src pytest\n");
    let path =
        format!("{}:{}", tool("python/newest/bin").display(), std::env::var("PATH").unwrap());
    let finished = run(project
        .greenrot(&["check", "--format", "json", "--", "make", "test"])
        .env("PATH", path));
    project.assert_scores(finished.assert_code(1));
}

#[test]
fn it_works_through_tox() {
    let pytest = pytest("").join(" ");
    let settings =
        format!("[testenv]\nskip_install = true\nallowlist_externals = *\ncommands = {pytest}\n");
    // With -E, as pipx starts it, tox itself has no probe.
    for (options, more) in [("", "setenv = PYTHONPATH = {toxinidir}\n"), ("-E", "passenv = HOME\n")]
    {
        let project = rotten_project().with("tox.ini", settings.clone() + more);
        project.assert_scores(
            project.check(python("usual", &format!("{options} -m tox -e py"))).assert_code(1),
        );
    }
}

#[test]
fn it_works_through_nox() {
    let session = format!(
        "import nox\n@nox.session(venv_backend='none')\ndef tests(session):\n    session.run(*{:?}, env={{'PYTHONPATH': '.'}})\n",
        pytest("")
    );
    let project = rotten_project().with("noxfile.py", session);
    project.assert_scores(project.check([program("usual", "nox")]).assert_code(1));
}

#[test]
fn it_works_through_uv() {
    let project = rotten_project();
    make_environment(&project, ".venv");
    lend_packages(&project, ".venv");
    let uv = program("usual", "uv");
    project.assert_scores(
        project.check([&uv, "run", "--offline", "python", "-m", "pytest"]).assert_code(1),
    );
}

#[test]
fn a_test_file_is_watched_as_a_module_and_refused_as_a_script() {
    let source = "\
import unittest
class Test(unittest.TestCase):
    def test_it(self):
        for item in []:
            self.assertTrue(item)  # expect: fully-rotten empty-loop error
if __name__ == '__main__':
    unittest.main()
";
    let project = Project::empty().with("test_it.py", source);
    project.assert_scores(project.check(python("newest", "-m test_it")).assert_code(1));
    project
        .check(python("newest", "test_it.py"))
        .assert_code(2)
        .assert_says("python -m unittest test_it.py");
}

#[test]
fn ids_are_relative_to_the_project_where_pytests_root_is_above_it() {
    for environment in crate::ALL_ENVIRONMENTS {
        let project = rotten_project().with("../pytest.ini", "[pytest]\n");
        let finished = project.check(python(environment, "-m pytest"));
        project.assert_scores(finished.assert_code(1));
        assert_eq!(finished.outcome("tests/test_it.py::test_rotten"), "passed");
    }
}
