//! What `fix` keeps of a file, and when it will not touch one.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Project, run};
use crate::{EMPTY_LOOP, MISSED_FAIL, pytest};

/// A way to store a text.
type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;

/// Each file before and after its fix.
fn awkward_files() -> Vec<(&'static str, Vec<u8>, Vec<u8>)> {
    let old = "def test_it():\n\tfor x in []:  # é\n\t\tassert False, 'é'";
    let new = "import pytest\n\n\ndef test_it():\n\tfor x in []:  # é\n\t\tpytest.fail('é')";
    let latin =
        |text: &str| format!("# coding: latin-1\n{text}\n").chars().map(|c| c as u8).collect();
    let japanese = |text: &str| {
        let text = format!("#!/usr/bin/python\n# coding: shift_jis\n{}", text.replace('é', "表"));
        encoding_rs::SHIFT_JIS.encode(&text).0.into_owned()
    };
    let forms: [(&str, Form); 6] = [
        ("test_no_last_line_end.py", &|text| text.into()),
        ("test_crlf_bom.py", &|text| format!("\u{feff}{text}\n").replace('\n', "\r\n").into()),
        ("test_cr.py", &|text| text.replace('\n', "\r").into()),
        ("test_latin.py", &latin),
        ("test_japanese.py", &japanese),
        ("my \"tests\"/test_é x.py", &|text| text.into()),
    ];
    forms.into_iter().map(|(path, form)| (path, form(old), form(new))).collect()
}

fn awkward_project(project: Project) -> Project {
    awkward_files().into_iter().for_each(|(path, old, _)| project.write(path, old));
    project.checked(pytest(""))
}

#[track_caller]
fn assert_fixed(project: &Project) {
    for (path, _, new) in awkward_files() {
        let found = fs::read(project.root.join(path)).unwrap();
        assert_eq!(found.escape_ascii().to_string(), new.escape_ascii().to_string(), "{path}");
    }
}

#[test]
fn encoding_bom_line_ends_and_mode_are_kept() {
    let project = awkward_project(Project::empty());
    let path = project.root.join("test_cr.py");
    fs::set_permissions(&path, PermissionsExt::from_mode(0o550)).unwrap();
    let files = project.files();
    project.fix("").assert_code(0);
    assert_fixed(&project);
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o550);
    let is_ours = |path: &&String| !path.contains("__pycache__");
    assert!(project.files().iter().filter(is_ours).eq(files.iter().filter(is_ours)));
}

#[test]
fn the_patch_writes_nothing_and_git_applies_it_below_a_repositorys_root() {
    let project = awkward_project(Project::empty());
    run(project.command("git").args(["init", "--quiet", ".."])).assert_code(0);
    let (before, last_run) = (project.sources(), project.last_run());
    let patch = project.greenrot(&["fix", "--diff"]).output().unwrap();
    assert!(patch.status.success());
    assert!(project.sources() == before && project.last_run() == last_run);
    project.write("fix.patch", patch.stdout);
    run(project.command("git").args(["apply", "fix.patch"])).assert_code(0);
    assert_fixed(&project);
}

#[test]
fn a_file_that_changed_since_the_run_is_refused_by_name() {
    let project = Project::empty().with("test_a.py", MISSED_FAIL).with("test_b.py", MISSED_FAIL);
    let project = project.checked(pytest(""));
    let changed = MISSED_FAIL.replace("test_missed_fail", "test_renamed");
    project.write("test_a.py", &changed);
    for options in ["--diff", ""] {
        project
            .fix(options)
            .assert_code(2)
            .assert_says("`test_a.py` was not edited: it has changed since the run");
        assert_eq!(project.read("test_a.py"), changed);
    }
    assert!(project.read("test_b.py").contains("pytest.fail('an item')"));
}

#[test]
fn a_deleted_file_is_refused_and_not_made_again() {
    let project = Project::empty().with("test_it.py", MISSED_FAIL).checked(pytest(""));
    fs::remove_file(project.root.join("test_it.py")).unwrap();
    project.fix("").assert_code(2).assert_says("`test_it.py` was not edited");
    assert!(project.sources().is_empty());
}

#[test]
fn it_works_from_a_folder_below_the_project_and_needs_a_run() {
    let project = Project::empty().with("tests/test_it.py", EMPTY_LOOP);
    project.fix("").assert_code(2).assert_says("has no run yet: start with `greenrot check`");
    let project = project.checked(pytest(""));
    project
        .fix("tests")
        .assert_code(0)
        .assert_says("`greenrot fix --wake` has an edit for 1 finding");
    project.fix("--wake tests").assert_code(1).assert_says("assert []");
}

#[test]
fn a_junit_report_outside_the_project_keeps_the_results_of_the_check() {
    let project = Project::empty().with("test_it.py", EMPTY_LOOP);
    let project = project.checked(pytest("--junitxml=../junit.xml"));
    let before = project.read("../junit.xml");
    project.fix("--wake").assert_code(1);
    assert_eq!(project.read("../junit.xml"), before);
}
