//! greenrot replaces only its own files, and leaves none in the project.

use crate::support::python::pytest;
use crate::support::{Project, repository, run};
use crate::{FORMATS, ROTTEN, SOUND};

#[test]
fn a_report_replaces_a_report_of_any_format() {
    for tests in [SOUND, ROTTEN] {
        let project = Project::empty().with("test_it.py", tests);
        project.check_with("--fail-on never", "").assert_code(0);
        let others = FORMATS.iter().filter(|it| **it != "gitlab");
        for format in others.chain(&["gitlab", "gitlab"]) {
            project
                .report(&format!("--fail-on never --format {format} --output out"))
                .assert_code(0);
        }
    }
}

#[test]
fn no_other_file_is_replaced_and_no_test_runs_first() {
    let project = Project::empty().with("test_it.py", SOUND).with("__init__.py", "");
    project.write("notes.md", "## greenrot\n\nWe use it in CI.\n");
    project.write("data.json", "[]\n");
    project.write("ci.yml", "greenrot: # the job\n");
    project.write("categories.csv", "a,b\n");
    project.check_with("--save run.json --output report.txt", "").assert_code(0);
    let slips = [
        "--output test_it.py",
        "--save test_it.py",
        "--output __init__.py",
        "--output notes.md",
        "--output data.json",
        "--output ci.yml",
        "--output run.json",
        "--save report.txt",
    ];
    for slip in slips {
        let name = slip.split(' ').nth(1).unwrap();
        let before = project.read(name);
        let refused = project.check_with(slip, "");
        refused.assert_code(2).assert_says("that greenrot wrote, so it stays");
        assert_eq!((project.read(name), refused.stdout), (before, String::new()));
    }
    run(&mut project.greenrot(&["study", "run.json", "--csv", "."])).assert_code(2);
    assert_eq!(project.read("categories.csv"), "a,b\n");
    project.report("run.json --save run.json").assert_code(0);
}

#[test]
fn a_check_adds_nothing_to_the_project() {
    let project = Project::empty().with("test_it.py", SOUND);
    project.check(pytest("-p no:cacheprovider")).assert_code(0);
    assert_eq!(project.files(), ["test_it.py"]);
}

#[test]
fn the_last_run_of_release_0_1_moves_out_of_the_project() {
    let run = std::fs::read(repository().join("tests/samples/run-1.json")).unwrap();
    let project =
        Project::empty().with(".greenrot/last-run.json", run).with(".greenrot/.gitignore", "*\n");
    project.report("").assert_code(1).assert_says("error[fully-rotten]");
    assert_eq!(project.files(), [""; 0]);
    project.report("").assert_code(1);
}

#[test]
fn fix_leaves_the_users_own_report_as_it_was() {
    let project = Project::empty().with("test_a.py", SOUND).with("test_b.py", ROTTEN);
    project.check(pytest("--junitxml results.xml")).assert_code(1);
    let results = project.read("results.xml");
    run(&mut project.greenrot(&["fix", "--wake"])).assert_code(1);
    assert_eq!(project.read("results.xml"), results);
}
