//! Kills, full disks and rival runs damage no file and leave no process behind.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{greenrot, one_class};
use crate::support::{Finished, Project, run};

const FILE: &str = "generated-tests/SlowGeneratedTest.java";
/// No search meets all of its goals, so none ends early.
const SLOW: &str = "public class Slow { public static int of(int x) { return x != x ? 1 : 0; } }";

fn command(project: &Project, words: &str) -> Command {
    let mut command =
        greenrot(project, 17, &format!("generate Slow --classpath classes --runs 1 {words}"));
    std::fs::create_dir_all(project.root.join("tmp")).unwrap();
    command.env("TMPDIR", project.root.join("tmp"));
    command
}

/// A run whose search has begun.
fn searching(project: &Project, words: &str) -> Child {
    let mut command = command(project, &format!("--budget 1h --workers 2 {words}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("Slow: 0% of the budget"), "{line}");
    child
}

/// The JVMs of this project's runs, which all name its scratch folder.
fn jvms(project: &Project) -> Vec<u32> {
    let mark = format!("-javaagent:{}", project.root.display());
    let ids = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|it| it.file_name().to_str()?.parse().ok());
    ids.filter(|id| {
        std::fs::read_to_string(format!("/proc/{id}/cmdline")).is_ok_and(|it| it.contains(&mark))
    })
    .collect()
}

#[track_caller]
fn assert_soon(claim: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(10), "not so: {claim}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
fn assert_no_jvm_is_left(project: &Project) {
    assert_soon("no JVM is left", || jvms(project).is_empty());
}

fn signal(id: u32, signal: i32) {
    // SAFETY: `kill` touches no memory.
    assert_eq!(unsafe { libc::kill(id as i32, signal) }, 0);
}

fn interrupted(child: Child) -> Finished {
    signal(child.id(), libc::SIGINT);
    child.wait_with_output().unwrap().into()
}

fn output_files(project: &Project) -> usize {
    project.root.join("generated-tests").read_dir().unwrap().count()
}

#[test]
fn a_kill_or_a_second_ctrl_c_leaves_the_old_suite_and_nothing_else() {
    let project = one_class("Slow", SLOW).with(FILE, "earlier");
    for ending in [libc::SIGKILL, libc::SIGINT] {
        let mut child = searching(&project, "--force");
        // A stopped JVM cannot see its input close, as one that is stuck would not.
        let workers = jvms(&project);
        assert_eq!(workers.len(), 2);
        workers.iter().for_each(|id| signal(*id, libc::SIGSTOP));
        while child.try_wait().unwrap().is_none() {
            signal(child.id(), ending);
            std::thread::sleep(Duration::from_millis(50));
        }
        assert_no_jvm_is_left(&project);
        let scratch = || project.root.join("tmp").read_dir().unwrap().count();
        assert_soon("the scratch folder is gone", || scratch() == 0);
        assert_eq!((project.read(FILE), output_files(&project)), ("earlier".to_owned(), 1));
        assert_eq!(project.read("src/Slow.java"), SLOW);
    }
}

#[test]
fn a_worker_that_is_killed_or_interrupted_is_replaced() {
    let project = one_class("Slow", SLOW);
    let child = searching(&project, "");
    jvms(&project)
        .into_iter()
        .zip([libc::SIGKILL, libc::SIGINT])
        .for_each(|(id, it)| signal(id, it));
    let finished = interrupted(child);
    assert!(!finished.assert_code(0).stdout.contains("dropped"), "{}", finished.stdout);
    assert!(project.read(FILE).contains("assertEquals(0, Slow.of("));
    assert_no_jvm_is_left(&project);
    assert_eq!(project.root.join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn of_two_runs_at_once_the_later_keeps_its_tests_elsewhere() {
    let project = one_class("Slow", SLOW);
    let (first, second) = (searching(&project, ""), searching(&project, "--framework junit4"));
    interrupted(first).assert_code(0);
    let written = project.read(FILE);
    let late = interrupted(second);
    late.assert_code(2).assert_says("SlowGeneratedTest.java` exists");
    assert_eq!((project.read(FILE), output_files(&project)), (written, 1));
    assert!(rescued(&late).contains("import org.junit.Test;"));
    assert_no_jvm_is_left(&project);
}

fn rescued(finished: &Finished) -> String {
    let (_, rest) = finished.stderr.split_once("the tests are kept in `").expect(&finished.stderr);
    std::fs::read_to_string(rest.split('`').next().unwrap()).unwrap()
}

#[test]
fn a_full_disk_is_named_and_the_tests_are_not_lost() {
    let project = one_class("Slow", SLOW);
    std::fs::create_dir(project.root.join("generated-tests")).unwrap();
    std::os::unix::fs::symlink("/dev/full", project.root.join(FILE)).unwrap();
    let finished = run(&mut command(&project, "--budget 100evals --force"));
    finished.assert_code(2).assert_says("No space left on device");
    assert!(rescued(&finished).contains("Slow.of("));
    assert_eq!(output_files(&project), 1);
}

#[test]
fn a_folder_that_cannot_be_written_is_named_before_the_search() {
    use std::os::unix::fs::PermissionsExt;
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    let project = one_class("Slow", SLOW).with(FILE, "earlier");
    let set_mode = |mode| {
        std::fs::set_permissions(
            project.root.join("generated-tests"),
            PermissionsExt::from_mode(mode),
        )
    };
    set_mode(0o555).unwrap();
    let mut command = command(&project, "--budget 100evals --force");
    // SAFETY: `prctl` is safe to call between fork and exec. It makes modes bind root too.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
            Ok(())
        });
    }
    let finished = run(&mut command);
    set_mode(0o755).unwrap();
    finished
        .assert_code(2)
        .assert_says("cannot write to `generated-tests`")
        .assert_says("Permission denied");
    assert!(!finished.stderr.contains("of the budget"));
    assert_eq!(project.read(FILE), "earlier");
}
