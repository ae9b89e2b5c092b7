//! SIGKILL and Ctrl-C, for each process of a run.

use std::process::Stdio;

use libc::{SIGINT, SIGKILL, SIGTERM};

use crate::processes::{processes_of, send, within};
use crate::stage::{Running, Stage};
use crate::suites::Suite;
use crate::support::{Finished, Project, run};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Victim {
    Greenrot,
    /// All of greenrot's process group, as `timeout` and CI systems do it.
    Group,
    Supervisor,
    Runner,
    Worker,
}

const BLOWS: [(Victim, i32); 5] = [
    (Victim::Greenrot, SIGKILL),
    (Victim::Greenrot, SIGINT),
    (Victim::Runner, SIGKILL),
    (Victim::Runner, SIGINT),
    (Victim::Worker, SIGKILL),
];

const MORE_BLOWS: [(Victim, i32); 4] = [
    (Victim::Greenrot, SIGTERM),
    (Victim::Group, SIGKILL),
    (Victim::Supervisor, SIGKILL),
    (Victim::Supervisor, SIGINT),
];

fn strike(stage: &Stage, running: &Running, (victim, signal): (Victim, i32)) {
    println!("{:?}: signal {signal} to {victim:?}", stage.suite);
    let processes = processes_of(&stage.project);
    let supervisor = processes.iter().find(|it| it.name == "test-supervisor").unwrap().id;
    let target = match victim {
        Victim::Greenrot => running.id(),
        Victim::Group => -running.id(),
        Victim::Supervisor => supervisor,
        Victim::Runner => processes.iter().find(|it| it.parent == supervisor).unwrap().id,
        Victim::Worker => stage.worker(),
    };
    send(target, signal);
}

fn strike_checks(stage: &Stage, blows: &[(Victim, i32)]) {
    for &blow in blows {
        let last_run = stage.last_run();
        let running = stage.hold(stage.check(""));
        strike(stage, &running, blow);
        let finished = running.finish();
        if !matches!(blow, (Victim::Greenrot | Victim::Group, SIGKILL)) {
            stage.assert_fair(finished.assert_code(3));
        }
        stage.assert_unharmed();
        // A runner that ends in good order gives a run like any other that failed.
        if !matches!(blow, (Victim::Worker, _) | (Victim::Runner, SIGINT)) {
            assert!(stage.last_run() == last_run, "the good run was replaced");
        }
        stage.project.set_last_run(last_run);
    }
}

fn strike_fixes(stage: &Stage, blows: &[(Victim, i32)]) {
    for &blow in blows {
        let last_run = stage.last_run();
        let running = stage.hold(stage.greenrot("fix"));
        assert_ne!(stage.source(), stage.suite.source().1);
        strike(stage, &running, blow);
        let finished = running.finish();
        if !matches!(blow, (Victim::Greenrot | Victim::Group, SIGKILL)) {
            finished.assert_code(2).assert_says("interrupted; no edit was kept");
        }
        stage.assert_unharmed();
        assert!(stage.last_run() == last_run, "the good run was replaced");
    }
}

/// The edit is not blamed: the tests run again, and it stays.
fn strike_a_rerun_once(stage: &Stage, blow: (Victim, i32)) {
    let running = stage.hold(stage.greenrot("fix"));
    let worker = stage.worker();
    strike(stage, &running, blow);
    assert!(within(60, || !stage.project.read("started").starts_with(&worker.to_string())));
    stage.release();
    running.finish().assert_code(0).assert_says("1 edit in 1 file");
    stage.assert_no_process_is_left();
}

#[test]
fn check_under_xdist() {
    let stage = Stage::new(Suite::Xdist);
    strike_checks(&stage, &BLOWS);
    strike_checks(&stage, &[(Victim::Worker, SIGINT)]);
}

#[test]
fn fix_under_xdist() {
    let stage = Stage::new(Suite::Xdist);
    strike_fixes(&stage, &BLOWS[..3]);
    strike_a_rerun_once(&stage, (Victim::Worker, SIGKILL));
}

#[test]
fn check_and_fix_under_pytest() {
    let stage = Stage::new(Suite::Pytest);
    strike_checks(&stage, &MORE_BLOWS);
    strike_fixes(&stage, &MORE_BLOWS);
    strike_a_rerun_once(&stage, (Victim::Runner, SIGINT));
}

#[test]
fn check_and_fix_under_surefire() {
    let stage = Stage::new(Suite::Surefire);
    strike_checks(&stage, &BLOWS);
    strike_fixes(&stage, &BLOWS[..3]);
    strike_a_rerun_once(&stage, (Victim::Worker, SIGKILL));
}

#[test]
fn a_daemon_that_ignores_signals_ends_with_a_killed_greenrot() {
    let stage = Stage::new(Suite::Pytest);
    let daemon = "trap '' INT TERM HUP; touch up; while [ -e hold ]; do sleep 0.1; done";
    stage.project.write("child.sh", format!("setsid sh -c \"{daemon}\" &"));
    let running = stage.hold(stage.check(""));
    assert!(within(60, || stage.path("up").exists()));
    running.signal(SIGKILL);
    stage.assert_unharmed();
}

#[test]
fn what_a_command_means_to_leave_running_stays() {
    let stage = Stage::new(Suite::Pytest);
    let server = "sh -c 'touch up; while [ -e stay ]; do sleep 0.1; done' >/dev/null 2>&1 &";
    for (how, code) in [("", 0), ("setsid", 1)] {
        stage.project.write("stay", "");
        let script = format!("{how} {server} until rm up; do sleep 0.02; done; exit {code}");
        stage.project.check(["sh", "-c", &script]).assert_code(2);
        assert!(!processes_of(&stage.project).is_empty());
        std::fs::remove_file(stage.path("stay")).unwrap();
        stage.assert_no_process_is_left();
    }
}

/// No process is left to put the files back, as after a power cut.
fn cut_the_power(stage: &Stage) -> Finished {
    let running = stage.hold(stage.greenrot("fix"));
    let processes = processes_of(&stage.project);
    processes.iter().for_each(|process| send(process.id, libc::SIGSTOP));
    processes.iter().for_each(|process| send(process.id, SIGKILL));
    stage.release();
    running.finish()
}

#[test]
fn after_a_power_cut_check_tells_and_fix_puts_the_files_back() {
    let stage = Stage::new(Suite::Pytest);
    let last_run = stage.last_run();
    cut_the_power(&stage);
    let edited = stage.source();
    run(&mut stage.check("")).assert_says("`test_it.py` holds edits of a fix that never finished");
    assert_eq!(stage.source(), edited);
    run(&mut stage.greenrot("fix --undo")).assert_code(0).assert_says("put `test_it.py` back");
    assert_eq!(stage.source(), stage.suite.source().1);

    stage.project.set_last_run(last_run);
    cut_the_power(&stage);
    let finished = run(&mut stage.greenrot("fix"));
    finished.assert_code(0).assert_says("put `test_it.py` back").assert_says("1 edit in 1 file");
    assert_eq!(stage.source(), edited);
}

/// Whenever the signal comes, the files have all of their edits or none.
#[test]
fn a_fix_that_is_splitting_its_edits_is_struck_at_any_moment() {
    let stage = Stage::new(Suite::Pytest);
    let harmful = "def test_e():\n    for item in []:\n        assert False\n\
        def test_f():\n    assert 'assert ' + 'False' in open(__file__).read()\n";
    let harmless = stage.suite.source().1;
    let texts = || ["test_it.py", "test_more.py"].map(|path| stage.project.read(path));
    stage.project.write("test_more.py", harmful);
    run(&mut stage.check("")).assert_code(0);
    let (before, last_run) = (texts(), stage.last_run());
    let start = std::time::Instant::now();
    run(&mut stage.greenrot("fix")).assert_says("1 rolled back").assert_says("1 edit in 1 file");
    let (after, duration) = (texts(), start.elapsed());
    for moment in 1..=6 {
        stage.project.write("test_it.py", &harmless);
        stage.project.set_last_run(&last_run);
        let mut child =
            stage.greenrot("fix").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration * moment / 7);
        send(child.id() as i32, [SIGKILL, SIGINT][moment as usize % 2]);
        child.wait().unwrap();
        stage.assert_no_process_is_left();
        assert!([&before, &after].contains(&&texts()), "{:?}", texts());
        run(&mut stage.greenrot("report")).assert_code(0);
    }
}

#[test]
fn a_journal_of_format_1_is_still_undone() {
    let stage = Stage::new(Suite::Pytest);
    let hash = |text: &str| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
    let (old, new) = (hash(&stage.source()), hash("half done"));
    let journal =
        format!(r#"{{"greenrot-fix-journal":1,"files":{{"test_it.py":["{old}","{new}"]}}}}"#);
    stage.project.write(&format!(".greenrot/unfinished-fix/{old}"), stage.source());
    stage.project.write(".greenrot/unfinished-fix/journal.json", journal);
    stage.project.write("test_it.py", "half done");
    run(&mut stage.greenrot("fix --undo")).assert_code(0);
    stage.assert_unharmed();
}

#[test]
fn a_killed_check_leaves_no_copy_of_a_pharo_image() {
    let project = Project::sample("pharo").with("My.image", "").with("My.changes", "");
    let project = project.with_script("pharo", "touch .started; sleep 120");
    let files = project.files();
    let mut child = project.greenrot(&["check"]).stderr(Stdio::null()).spawn().unwrap();
    assert!(within(60, || project.root.join(".started").exists()));
    std::fs::remove_file(project.root.join(".started")).unwrap();
    assert_eq!(project.files().len(), files.len() + 2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(within(20, || processes_of(&project).is_empty()));
    assert_eq!(project.files(), files);
}
