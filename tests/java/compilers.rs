//! The same findings, whichever compiler made the bytecode and whichever JVM runs it.

use crate::jdk::{CONSOLE, JUNIT4, Jdk, QUICK_START, assert_exact};
use crate::support::{Finished, Project, run, tool};

const SHAPES: [&str; 5] =
    [JUNIT4, "shapes.ControlTest", "shapes.FailureTest", "shapes.HelperTest", "shapes.RunnerTest"];

fn shapes_on(version: u32, options: &[&str]) -> Finished {
    let project = Project::sample("java-bytecode");
    let finished =
        Jdk::new(version, &["junit4"]).compile(&project, options).check(&project, &SHAPES);
    assert_exact(&project, &finished);
    finished
}

#[test]
fn jdk_8() {
    let finished = shapes_on(8, &[]);
    assert_eq!(finished.outcome("shapes.RunnerTest#ignored"), "skipped");
    assert_eq!(finished.outcome("shapes.RunnerTest#runsATestThatFailsByDesign"), "passed");
    assert!(!finished.stdout.contains("Sample#fails"), "a test's own tests are not the suite's");
}

#[test]
fn jdk_17_with_all_debug_information() {
    shapes_on(17, &["-g"]);
}

#[test]
fn jdk_25() {
    shapes_on(25, &[]);
}

#[test]
fn the_eclipse_compiler() {
    let (project, jdk) = (Project::sample("java-bytecode"), Jdk::new(17, &["junit4"]));
    let ecj = tool("java/jars/ecj/ecj.jar");
    let compiler =
        [&jdk.program("java"), QUICK_START, "-jar", ecj.to_str().unwrap(), "-17", "-nowarn"];
    assert_exact(&project, &jdk.compile_with(&project, &compiler).check(&project, &SHAPES));
}

#[test]
fn junit_3_in_class_files_without_frames() {
    let (project, jdk) = (Project::sample("java-old"), Jdk::new(8, &["junit3"]));
    jdk.compile(&project, &["-source", "1.3", "-target", "1.3"]);
    assert_exact(&project, &jdk.check(&project, &["junit.textui.TestRunner", "old.OldTest"]));
}

#[test]
fn java_25_syntax_on_junit_6() {
    let (project, jdk) = (Project::sample("java-25"), Jdk::new(25, &["junit6"]));
    assert_exact(&project, &jdk.compile(&project, &[]).check(&project, &CONSOLE));
}

#[test]
fn beside_jacoco_both_reports_are_as_they_would_be_alone() {
    let (project, jdk) = (Project::sample("java-bytecode"), Jdk::new(17, &["junit4"]));
    jdk.compile(&project, &[]);
    let with_jacoco = |name: &str| {
        let jar = tool("java/jars/jacoco/org.jacoco.agent-runtime.jar");
        let agent = format!("-javaagent:{}=destfile={name}.exec,includes=shapes.*", jar.display());
        jdk.command(&[&[agent.as_str()], &SHAPES[..]].concat())
    };
    let coverage = |name: &str| {
        let mut report = project.command(jdk.program("java"));
        report.args([QUICK_START, "-jar"]).arg(tool("java/jars/jacoco/org.jacoco.cli-nodeps.jar"));
        report.args([
            "report",
            &format!("{name}.exec"),
            "--classfiles",
            "target",
            "--csv",
            "coverage.csv",
        ]);
        run(&mut report).assert_code(0);
        project.read("coverage.csv")
    };
    let alone = with_jacoco("alone");
    run(project.command(&alone[0]).args(&alone[1..])).assert_code(0);
    assert_exact(&project, &project.check(with_jacoco("beside")));

    let expected = coverage("alone");
    let row = expected.lines().find(|row| row.contains(",ControlTest,")).unwrap();
    assert_ne!(row.split(',').nth(4), Some("0"), "JaCoCo covered nothing: {row}");
    assert_eq!(coverage("beside"), expected);
}
