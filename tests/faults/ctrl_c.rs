//! Progress shows live, and Ctrl-C reaches the suite, once.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::processes::{processes_of, send, within};
use crate::support::python::{pytest, python};
use crate::support::{Finished, Project, run};

const WAITING: &str = "\
import subprocess, time
def test_rotten():
    for item in []:
        assert item
def test_waits():
    subprocess.Popen(['sh', '-c', \"trap '' INT HUP; sleep 120\"], stdout=-3, stderr=-3)
    try:
        print('waiting', flush=True)
        time.sleep(120)
    except KeyboardInterrupt:
        time.sleep(0.5)
        print('interrupted once')
        raise
    assert time
";

/// Types Ctrl-C into a terminal once the command in it is waiting.
const TERMINAL: &str = "\
import os, pty, sys
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[1], sys.argv[1:])
screen = b''
while b'waiting' not in screen:
    screen += os.read(terminal, 4096)
os.write(terminal, b'\\x03')
try:
    while chunk := os.read(terminal, 4096):
        screen += chunk
except OSError:
    pass
sys.stdout.buffer.write(screen)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
";

fn project() -> Project {
    Project::empty().with("test_it.py", WAITING)
}

fn assert_reported(finished: &Finished) {
    finished.assert_code(3).assert_says("interrupted once").assert_says("this loop ran 0 times");
    finished.assert_says("the test command was interrupted").assert_says("1 unfinished");
}

#[test]
fn a_signal_to_greenrot_is_passed_on() {
    let project = project();
    let mut child = project
        .greenrot(&["check", "--"])
        .args(pytest("-s"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    let mut stdout = String::new();
    while !stdout.contains("waiting") {
        assert_ne!(output.read_line(&mut stdout).unwrap(), 0, "{stdout}");
    }
    send(child.id() as i32, libc::SIGINT);
    output.read_to_string(&mut stdout).unwrap();
    assert_reported(&Finished {
        code: child.wait().unwrap().code().unwrap(),
        stdout,
        stderr: String::new(),
    });
}

#[test]
fn ctrl_c_on_a_terminal_arrives_once() {
    let project = project().with("terminal.py", TERMINAL);
    let terminal = python("newest", "terminal.py");
    let mut command = project.command(&terminal[0]);
    command.args([&terminal[1], env!("CARGO_BIN_EXE_greenrot"), "check", "--"]).args(pytest("-s"));
    assert_reported(&run(&mut command));
    assert!(within(20, || processes_of(&project).is_empty()), "{:?}", processes_of(&project));
}
