//! Mutated code changes none of the user's files, and nothing outlives a run that is cut short.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::processes::{processes_of, send, within};
use crate::support::jdk::{JUNIT4, Jdk};
use crate::support::python::pytest;
use crate::support::{Finished, Project, run};
use crate::{mutate_with_pytest, mutating, small_project, verdicts};

/// With `name` emptied, a test removes and overwrites the folder around its own.
const PYTHON: &str = "\
import shutil
from pathlib import Path

def name():
    return 'scratch-' + str(1)

def tidy(base):
    for old in Path(base, name()).glob('*.txt'):
        old.write_text('overwritten')
    shutil.rmtree(Path(base, name()), ignore_errors=True)
";

const JAVA: &str = "\
public class Tidy {
  static String name() { return \"scratch-\".concat(\"1\"); }
  static void tidy(String base) {
    java.io.File[] files = new java.io.File(base, name()).listFiles();
    for (int i = 0; files != null && i < files.length; i++) { files[i].delete(); }
  }
}
";

/// A project and a folder outside it, each with a file that its tests check is still there.
fn with_precious_files() -> (Project, Project) {
    let (project, outside) = (
        Project::empty().with("data/precious.txt", "kept"),
        Project::empty().with("precious.txt", "kept"),
    );
    let folder = outside.root.display();
    let python = format!(
        "import shop\n\ndef test_tidy():\n    bases = ['data', '{folder}']\n    for base in bases:\n        shop.tidy(base)\n\
         \x20   assert any(shop.Path(base, 'precious.txt').exists() for base in bases)\n"
    );
    let java = format!(
        "public class TidyTest {{ @org.junit.Test public void tidies() {{ Tidy.tidy(\"data\"); Tidy.tidy(\"{folder}\");\n\
         assert new java.io.File(\"{folder}/precious.txt\").exists(); }} }}"
    );
    let project = project.with("shop.py", PYTHON).with("test_shop.py", python);
    (
        project.with("src/main/java/Tidy.java", JAVA).with("src/test/java/TidyTest.java", java),
        outside,
    )
}

fn are_kept((project, outside): &(Project, Project)) -> [bool; 2] {
    [project.root.join("data"), outside.root.clone()]
        .map(|folder| std::fs::read(folder.join("precious.txt")).is_ok_and(|it| it == b"kept"))
}

#[test]
fn by_default_a_mutant_destroys_only_its_own_copy_of_the_files() {
    let (both, jdk) = (with_precious_files(), Jdk::new(17, &["junit4"]));
    // The tests noticed, so the files were gone in the sandbox. `tidy` was then judged with them back.
    assert_eq!(
        verdicts(&mutate_with_pytest(&both.0, &[])),
        ["name partially-tested", "tidy pseudo-tested"]
    );
    jdk.compile(&both.0, &[]);
    let finished = run(&mut mutating(&both.0, &[], &jdk.command(&[JUNIT4, "TidyTest"])));
    assert_eq!(
        verdicts(&finished),
        ["Tidy.name() partially-tested", "Tidy.tidy(String) pseudo-tested"]
    );
    assert_eq!(are_kept(&both), [true, true]);
}

#[test]
fn the_same_mutant_does_destroy_them_with_the_sandbox_off() {
    let both = with_precious_files();
    mutate_with_pytest(&both.0, &["--sandbox", "off"]);
    assert_eq!(are_kept(&both), [false, false]);
}

#[test]
fn a_user_without_privileges_is_protected_with_and_without_user_namespaces() {
    let unprivileged = "exec setpriv --ambient-caps -all --inh-caps -all \"$@\"";
    for (limit, is_read_only) in [(100, false), (0, true)] {
        let both = with_precious_files();
        let script = format!("echo {limit} > /proc/sys/user/max_user_namespaces; {unprivileged}");
        let mut command = both.0.command("unshare");
        command.args([
            "--map-user=1000",
            "--map-group=1000",
            "--keep-caps",
            "sh",
            "-c",
            &script,
            "sh",
        ]);
        command.args([env!("CARGO_BIN_EXE_greenrot"), "mutate", "--format", "json", "--"]);
        let finished = run(command.args(pytest("-q")));
        assert_eq!(
            finished.stderr.contains("allows no overlay"),
            is_read_only,
            "{}",
            finished.stderr
        );
        assert_eq!(verdicts(&finished), ["name partially-tested", "tidy pseudo-tested"]);
        assert_eq!(are_kept(&both), [true, true]);
    }
}

#[test]
fn a_mutant_reaches_this_machines_servers_only_if_that_is_allowed() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let tests = format!(
        "import socket, shop\n\ndef test_double():\n    assert shop.double(2) == 4\n\n\
         def test_note():\n    shop.note(1)\n    socket.create_connection(('127.0.0.1', {port})).close()\n"
    );
    let project = small_project().with("test_shop.py", tests);
    let finished = mutate_with_pytest(&project, &[]);
    assert_eq!(finished.unobserved("a test that may check it was left out"), ["shop.py: note"]);
    assert_eq!(finished.unobserved("try `--allow-network`"), ["test_shop.py::test_note"]);
    assert_eq!(
        verdicts(&mutate_with_pytest(&project, &["--allow-network"]))[1],
        "note pseudo-tested"
    );
}

#[test]
fn a_value_that_only_a_test_which_was_left_out_checks_is_not_accused() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let tests = format!(
        "import socket, shop\n\ndef test_served():\n    socket.create_connection(('127.0.0.1', {})).close()\n    assert shop.NOTES[0] == 0\n",
        server.local_addr().unwrap().port()
    );
    let project = small_project().with("test_served.py", tests);
    project.write(
        "shop.py",
        project.read("shop.py") + "\n\ndef start():\n    NOTES.append(0)\n\n\nstart()\n",
    );
    assert_eq!(verdicts(&mutate_with_pytest(&project, &[]))[3], "start unknown");
}

#[test]
fn what_the_tests_leave_in_the_project_never_makes_its_maker_look_pseudo_tested() {
    let project = small_project()
        .with("store.py", "import os\n\ndef prepare():\n    os.path.isdir('out') or os.mkdir('out')\n")
        .with("test_store.py", "import os, store\n\ndef test_it():\n    store.prepare()\n    assert os.path.isdir('out')\n");
    let verdict =
        |sandbox| verdicts(&mutate_with_pytest(&project, &["--sandbox", sandbox])).remove(3);
    assert_eq!([verdict("read-only"), verdict("overlay")], ["prepare unknown", "prepare tested"]);
}

#[test]
fn ctrl_c_reports_what_was_judged_and_no_signal_leaves_anything_behind() {
    // With `warn` emptied, its test starts a daemon and waits. Its first run gives it time for that.
    let tests = "import subprocess, time, shop\n\ndef test_double():\n    assert shop.double(2) == 4\n\n\
                 def test_warn():\n    shop.warn(1)\n    if shop.NOTES:\n        return time.sleep(2)\n\
                 \x20   subprocess.run(['sleep', '600'], start_new_session=True)\n";
    for (signal, sandbox) in
        [(libc::SIGINT, "overlay"), (libc::SIGKILL, "overlay"), (libc::SIGKILL, "read-only")]
    {
        let (project, temp) = (small_project().with("test_shop.py", tests), Project::empty());
        let mut command = mutating(&project, &["--jobs", "1", "--sandbox", sandbox], &pytest("-q"));
        command
            .env("TMPDIR", &temp.root)
            .process_group(0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        assert!(within(120, || processes_of(&project).iter().any(|it| it.name == "sleep")));
        send(-(child.id() as i32), signal);
        let finished = Finished::from(child.wait_with_output().unwrap());
        if signal == libc::SIGINT {
            finished.assert_code(3);
            assert_eq!(verdicts(&finished), ["double tested", "note not-covered", "warn unknown"]);
        }
        assert!(within(20, || processes_of(&project).is_empty()), "{:?}", processes_of(&project));
        assert!(
            within(20, || temp.root.read_dir().unwrap().next().is_none()),
            "{:?}",
            temp.files()
        );
    }
}
