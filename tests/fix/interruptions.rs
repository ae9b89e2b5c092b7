//! A fix that is stopped, or disturbed, while the tests run.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Finished, Project};
use crate::{MISSED_FAIL, pytest};

/// It waits for as long as the file `hold` exists.
const WAITING: &str = "\
def test_waits():
    import os, time
    open('started', 'w').close()
    while os.path.exists('hold'):
        time.sleep(0.02)
    assert os
";

/// A project, the text of its test file, and a fix of it that is in its rerun.
fn held_fix() -> (Project, String, Child) {
    let source = [MISSED_FAIL, WAITING].concat();
    let project = Project::empty().with("test_it.py", &source).checked(pytest("")).with("hold", "");
    std::fs::remove_file(project.root.join("started")).unwrap();
    let child =
        project.greenrot(&["fix"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(120);
    while !project.root.join("started").exists() {
        assert!(Instant::now() < deadline, "the rerun never started");
        std::thread::sleep(Duration::from_millis(20));
    }
    (project, source, child)
}

fn release(project: &Project, child: Child) -> Finished {
    std::fs::remove_file(project.root.join("hold")).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn an_interrupted_fix_leaves_the_files_as_they_were() {
    let (project, source, child) = held_fix();
    project.fix("").assert_code(2).assert_says("another `greenrot fix` is at work");
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
    Finished::from(child.wait_with_output().unwrap())
        .assert_code(2)
        .assert_says("interrupted; no edit was kept");
    assert_eq!(project.read("test_it.py"), source);
}

#[test]
fn a_killed_fix_leaves_a_whole_file_and_the_next_one_tests_it() {
    let (project, _, mut child) = held_fix();
    child.kill().unwrap();
    release(&project, child);
    let left = project.read("test_it.py");
    project
        .fix("")
        .assert_code(0)
        .assert_says("put `test_it.py` back")
        .assert_says("1 edit in 1 file");
    assert_eq!(project.read("test_it.py"), left);
}

#[test]
fn a_journal_of_format_1_is_still_undone() {
    let project = Project::empty().with("test_it.py", MISSED_FAIL).checked(pytest(""));
    let hash = |text: &str| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
    let (old, new) = (hash(MISSED_FAIL), hash("half done"));
    let journal =
        format!(r#"{{"greenrot-fix-journal":1,"files":{{"test_it.py":["{old}","{new}"]}}}}"#);
    let project = project
        .with("test_it.py", "half done")
        .with(".greenrot/unfinished-fix/journal.json", journal);
    project.write(&format!(".greenrot/unfinished-fix/{old}"), MISSED_FAIL);
    project.fix("").assert_code(0).assert_says("1 edit in 1 file");
}

#[test]
fn what_the_user_saves_during_the_rerun_is_not_overwritten() {
    let (project, _, child) = held_fix();
    project.write("test_it.py", "# mine\n");
    release(&project, child)
        .assert_code(2)
        .assert_says("`test_it.py` was changed while `greenrot fix` ran");
    assert_eq!(project.read("test_it.py"), "# mine\n");
}
