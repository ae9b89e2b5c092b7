//! A trace grows with the code that ran, never with how often it ran.

use std::sync::Mutex;

use greenrot::{Check, Executor, Job};

use crate::java_class;
use crate::support::Project;
use crate::support::jdk::{JUNIT4, Jdk};
use crate::support::python::pytest;

/// Runs the tests with a number of rounds, and notes what the probes wrote.
struct Rounds(u32, Mutex<String>);

impl Executor for Rounds {
    fn execute(&self, job: &Job) -> greenrot::Result<bool> {
        let output = job.command()?.env("ROUNDS", self.0.to_string()).output()?;
        for entry in job.trace_folder().read_dir()? {
            *self.1.lock().unwrap() += &std::fs::read_to_string(entry?.path())?;
        }
        Ok(output.status.success())
    }
}

#[track_caller]
fn assert_trace_does_not_grow(project: &Project, command: &[String]) {
    let [few, many] = [1, 10_000_000].map(|rounds| {
        let executor = Rounds(rounds, Mutex::default());
        let run = Check::new(&project.root).command(command).executor(&executor).run().unwrap();
        assert_eq!(run.failure(), None);
        executor.1.into_inner().unwrap()
    });
    assert!(few.contains("\"passed\""), "{few}");
    // The names of cases hold a process id, whose length may change.
    assert!(many.len().abs_diff(few.len()) <= 8, "{few}\n{many}");
}

#[test]
fn ten_million_rounds_in_python() {
    let test = "import os\n\
                def test_rounds():\n    \
                    for number in range(int(os.environ['ROUNDS'])):\n        \
                        assert number >= 0\n";
    assert_trace_does_not_grow(&Project::empty().with("test_it.py", test), &pytest(""));
}

#[test]
fn ten_million_rounds_in_java() {
    let body = "int rounds = Integer.parseInt(System.getenv(\"ROUNDS\"));\n\
                for (int it = 0; it < rounds; it++) assertTrue(it >= 0);";
    let project = Project::empty().with("test/ItTest.java", java_class("ItTest", body));
    let jdk = Jdk::new(17, &["junit4"]);
    assert_trace_does_not_grow(&project, &jdk.compile(&project, &[]).command(&[JUNIT4, "ItTest"]));
}
