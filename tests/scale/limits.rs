//! A file beyond a limit is refused by name, and costs the run nothing else.

use std::ffi::OsStr;

use crate::support::jdk::{JUNIT4, Jdk, not_observed};
use crate::support::python::pytest;
use crate::support::{Finished, Project, run};
use crate::{ROTTEN_PYTHON, java_class, rotten_java_project};

const TOO_DEEP: &str = "nested more than 1000 deep";
const TOO_LONG: &str = "chains more than 10000 operators";
const FAR: usize = 200_000;

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

/// greenrot gets three gigabytes of address space, stacks included, and the command no cap.
fn check_capped(project: &Project, command: &[String]) -> Finished {
    let name = std::path::Path::new(&command[0]).file_name().and_then(OsStr::to_str).unwrap();
    let uncap = format!("#!/bin/sh\nulimit -S -v unlimited\nexec '{}' \"$@\"\n", command[0]);
    project.write(&format!(".bin/{name}"), uncap);
    run(project.command("chmod").arg("+x").arg(format!(".bin/{name}"))).assert_code(0);
    let capped = "ulimit -S -v 3000000; RAYON_NUM_THREADS=2 exec \"$@\"";
    let mut shell = project.command("sh");
    shell.args(["-c", capped, "sh", env!("CARGO_BIN_EXE_greenrot"), "check", "--format", "json"]);
    run(shell.arg("--").arg(format!(".bin/{name}")).args(&command[1..]))
}

/// `files` are each a path, a text and the refusal that it should get, if any.
#[track_caller]
fn assert_refusals(project: &Project, command: &[String], files: &[(String, String, &str)]) {
    let expected = project.expected();
    files.iter().for_each(|(path, text, _)| project.write(path, text));
    let (folder, ending) = files[0].0.split_once('/').zip(files[0].0.rsplit('.').next()).unwrap();
    let huge = format!("{}/test_huge.{ending}", folder.0);
    std::fs::File::create(project.root.join(&huge)).unwrap().set_len(20 << 30).unwrap();

    let finished = check_capped(project, command);
    assert_eq!(finished.assert_code(1).findings(), expected);
    let mut causes = not_observed(&finished);
    assert!(causes.remove(&huge).unwrap().ends_with("larger than 4 MiB, greenrot's limit"));
    for (path, _, refusal) in files {
        let cause = causes.remove(path).unwrap_or_default();
        assert!(
            cause.contains(refusal) && cause.is_empty() == refusal.is_empty(),
            "{path}: {cause}"
        );
    }
    let reopened = run(&mut project.greenrot(&["report", "--format", "json"]));
    assert_eq!(reopened.assert_code(1).findings(), expected);
}

#[test]
fn python_sources() {
    let check = "self.assertTrue(x)";
    let indented = |depth: usize| {
        let heads: String = (1..depth).map(|it| format!("if x:\n{}", " ".repeat(it + 1))).collect();
        heads + "assert x"
    };
    let bodies = [
        (nested("(", "x", ")", FAR), TOO_DEEP),
        (nested("[", "", "", FAR), TOO_DEEP),
        (nested("lambda a, b: ", "x", "", FAR), TOO_DEEP),
        (nested("x if x else ", "x", "", FAR), TOO_DEEP),
        (indented(1500), TOO_DEEP),
        (nested("not ", "x", "", FAR), TOO_LONG),
        (nested("", "x", " + x", FAR), TOO_LONG),
        (nested("", "x", "()", FAR), TOO_LONG),
        (nested("", "x", ".x", FAR), TOO_LONG),
        (indented(990), ""),
        (nested("x if x else ", check, "", 990), ""),
        (nested("lambda: ", check, "", 990), ""),
        (nested("", check, " + x", 9900), ""),
        (format!("[{}]", "-x, ".repeat(FAR)), ""),
    ];
    let files = bodies.iter().enumerate().map(|(number, (body, refusal))| {
        (format!("tests/test_{number}.py"), format!("def test(self):\n {body}\n"), *refusal)
    });
    let project = Project::empty().with("tests/test_it.py", ROTTEN_PYTHON);
    assert_refusals(&project, &pytest("tests/test_it.py"), &files.collect::<Vec<_>>());
}

#[test]
fn java_sources() {
    let check = "assertTrue(x)";
    let bodies = [
        (format!("int y = {};", nested("(", "x", ")", FAR)), TOO_DEEP),
        (nested("{", "", "}", FAR), TOO_DEEP),
        (nested("class A {", "", "}", 20_000), TOO_DEEP),
        (nested("if (x) ", "f();", "", 20_000), TOO_DEEP),
        (format!("{} y;", nested("A<", "A", ">", 20_000)), TOO_DEEP),
        (nested("(", "", "", FAR), "could not be parsed"),
        (format!("int y = {};", nested("", "x", " + x", FAR)), TOO_LONG),
        (nested("", "x", ".f()", FAR) + ";", TOO_LONG),
        (nested("if (x) {", &format!("{check};"), "}", 990), ""),
        (nested("try {", &format!("{check};"), "} finally {}", 990), ""),
        (format!("Object y = {};", nested("() -> ", check, "", 990)), ""),
        (format!("int y = {};", nested("", check, " + x", 9900)), ""),
    ];
    let files = bodies.iter().enumerate().map(|(number, (body, refusal))| {
        (format!("test/T{number}.java"), java_class(&format!("T{number}"), body), *refusal)
    });
    let (project, jdk) = (rotten_java_project(), Jdk::new(17, &["junit4"]));
    let command = jdk.compile(&project, &[]).command(&[JUNIT4, "RottenTest"]);
    assert_refusals(&project, &command, &files.collect::<Vec<_>>());
}
