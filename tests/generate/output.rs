//! The inputs that tests are made of, the files that are written, and what a user is told.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::harness::{Suite, generate, generate_on, greenrot, samples, small};
use crate::support::{Finished, Project, run, tool};

/// Compiles and runs the written tests with nothing but JUnit, under `greenrot check`.
fn assert_passes_check(project: &Project, suite: &Suite) {
    let junit = tool("java/jars/junit5/junit-platform-console-standalone.jar");
    let junit = junit.to_str().unwrap();
    project.write("src/test/java/sample/InputsGeneratedTest.java", &suite.source);
    let mut javac = project.command(tool("java/jdk17/bin/javac"));
    javac.args(["-g", "-d", "test-classes", "-cp", &format!("classes:{junit}")]);
    run(javac.arg("src/test/java/sample/InputsGeneratedTest.java")).assert_code(0);
    std::fs::remove_dir_all(project.root.join("generated-tests")).unwrap();
    let java = tool("java/jdk17/bin/java");
    let options =
        ["-ea", "-jar", junit, "execute", "-cp", "classes:test-classes", "--scan-classpath"];
    let report =
        project.check([java.to_str().unwrap()].into_iter().chain(options)).assert_code(0).json();
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!(report["tests"].as_array().unwrap().len(), suite.report["tests"]);
}

#[test]
fn every_kind_of_input_is_built_and_check_finds_nothing() {
    let project = samples();
    let suite =
        generate_on(&project, 25, "sample.Inputs --criteria branch,exception --budget 40000evals");
    for method in ["primitives", "grid", "words", "stock", "built", "made", "subtype"] {
        suite.assert_holds(&format!("assertEquals(1, Inputs.{method}("));
    }
    suite.assert_holds(r#"assertEquals("large", Inputs.size(Inputs.Size.LARGE))"#);
    suite.assert_holds("Inputs.pick((String) null)").assert_holds("new Inputs<>(");
    suite.assert_holds(".new Cursor()").assert_holds("assertTrue(iterator.hasNext())");
    suite.assert_holds("import sample.parts.Order;").assert_lacks("greenrot");
    assert_passes_check(&project, &suite);
}

#[test]
fn junit_4_tests_come_from_jdk_8_and_check_finds_nothing() {
    let project = samples();
    let suite = generate_on(&project, 8, "sample.Inputs --framework junit4 --budget 2000evals");
    suite.assert_holds("import org.junit.Test;").assert_lacks("->").assert_lacks("<>");
    assert_passes_check(&project, &suite);
}

#[test]
fn a_seed_repeats_exactly_with_any_number_of_workers() {
    let project = samples();
    let [one, three] = [1, 3]
        .map(|it| generate(&project, &format!("sample.Inputs --budget 2000evals --workers {it}")));
    assert_eq!(one.source, three.source);
    assert_eq!(one.report["goals"], three.report["goals"]);
    let [one, three] = [1, 3].map(|it| {
        small(&project, &[], &format!("sample.Inputs --budget 2000evals --workers {it}"))
    });
    assert_eq!(one.source, three.source);
    assert_passes_check(&project, &one);
}

#[test]
#[cfg(unix)]
fn ctrl_c_writes_what_has_been_found() {
    use std::os::unix::process::CommandExt;
    let project = samples();
    let mut command =
        greenrot(&project, 17, "generate sample.Account --classpath classes --budget 1h");
    let mut child =
        command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut progress).unwrap();
    assert!(progress.starts_with("Account: 0% of the budget"), "{progress}");
    // SAFETY: `kill` touches no memory. A terminal signals the whole group, as this does.
    unsafe { libc::kill(-(child.id() as i32), libc::SIGINT) };
    let finished = Finished::from(child.wait_with_output().unwrap());
    finished.assert_code(0).assert_says("interrupted").assert_says("mutants killed");
    assert!(project.read("generated-tests/sample/AccountGeneratedTest.java").contains("@Test"));
}

#[test]
fn mistakes_are_named_and_no_file_is_overwritten() {
    let file = "generated-tests/sample/DoorGeneratedTest.java";
    let project = samples().with("broken.jar", "not a jar").with(file, "mine");
    std::fs::remove_file(project.root.join("classes/sample/parts/Order.class")).unwrap();
    for (words, message) in [
        ("sample.Door --classpath classes", "DoorGeneratedTest.java` exists; --force replaces it"),
        ("Neddle --classpath classes", "did you mean `sample.Needle`?"),
        ("sample.Edge --classpath clases", "`clases` on the classpath does not exist"),
        ("sample.Edge --classpath broken.jar", "broken.jar` on the classpath is not a jar"),
        ("sample.Edge --classpath src", "holds no compiled class"),
        ("sample.Inputs --classpath classes", "needs `sample.parts.Order`"),
        ("sample.Edge", "no Maven or Gradle project"),
        ("sample.Edge --criteria brunch", "`brunch` is no criterion"),
        ("sample.Edge --budget 60", "such as 60s"),
    ] {
        run(&mut greenrot(&project, 17, &format!("generate {words}")))
            .assert_code(2)
            .assert_says(message);
    }
    assert_eq!(project.read(file), "mine");
}
