//! What the edits to Java are, in each framework.

use crate::support::jdk::QUICK_START;
use crate::support::{Project, repository, run, tool};

pub const JUNIT4: &str = "-ea org.junit.runner.JUnitCore TillTest";

/// The two halves of a command: one compiles the project, and one runs it.
pub fn commands(jdk: u32, options: &str, jars: &[&str], runner: &str) -> [String; 2] {
    let quoted = |path: String| shlex::try_quote(&path).unwrap().into_owned();
    let program =
        |name: &str| quoted(tool(&format!("java/jdk{jdk}/bin/{name}")).display().to_string());
    let jars =
        jars.iter().map(|name| format!(":{}/*", tool(&format!("java/jars/{name}")).display()));
    let class_path = quoted(format!("target{}", jars.collect::<String>()));
    [
        format!(
            "rm -rf target && mkdir target && {} -J{QUICK_START} {options} -proc:none -d target -cp {class_path} src/*/java/*.java",
            program("javac")
        ),
        format!("{} {QUICK_START} -cp {class_path} {runner}", program("java")),
    ]
}

pub fn shell(script: String) -> Vec<String> {
    vec!["sh".into(), "-c".into(), script]
}

/// The till, with this for its test class.
pub fn till_with(tests: impl AsRef<[u8]>) -> Project {
    Project::empty()
        .with("src/main/java/Till.java", sample("main/Till.java"))
        .with("src/test/java/TillTest.java", tests)
}

fn sample(path: &str) -> Vec<u8> {
    std::fs::read(repository().join("tests/projects/fix-java").join(path)).unwrap()
}

fn assert_woken_as_in_the_snapshot(framework: &str, commands: [String; 2]) {
    let project = till_with(sample(&format!("{framework}/TillTest.java")))
        .checked(shell(commands.join(" && ")));
    let before = project.sources();
    let finished = project.fix("--wake");
    insta::assert_snapshot!(framework, project.account(&before, finished.assert_code(1)));
    project.assert_settled("");
}

#[test]
fn junit_3_on_java_6() {
    let runner = "junit.textui.TestRunner TillTest";
    assert_woken_as_in_the_snapshot(
        "junit3",
        commands(8, "-source 6 -target 6", &["junit3"], runner),
    );
}

#[test]
fn junit_4() {
    assert_woken_as_in_the_snapshot("junit4", commands(17, "", &["junit4"], JUNIT4));
}

#[test]
fn jupiter_with_assertj_and_mockito() {
    let runner = "org.junit.platform.console.ConsoleLauncher execute --scan-class-path=target";
    assert_woken_as_in_the_snapshot("jupiter", commands(17, "", &["junit5", "libraries"], runner));
}

#[test]
fn testng() {
    let runner = "org.testng.TestNG -d target/out -testclass TillTest";
    assert_woken_as_in_the_snapshot("testng", commands(17, "", &["testng7"], runner));
}

#[test]
fn java_6_gets_no_lambda_and_no_diamond() {
    let command = commands(8, "-source 6 -target 6", &["junit4"], JUNIT4).join(" && ");
    let project = till_with(sample("junit4/TillTest.java")).checked(shell(command));
    let finished = project.fix("--wake");
    assert!(!finished.assert_code(1).stdout.contains("rolled back"), "{}", finished.stdout);
    finished.assert_says("expect the exception of the line that throws it, with a `try`");
}

#[test]
fn a_command_that_does_not_compile_is_not_taken_to_have_tested_the_edits() {
    let [compile, test] = commands(17, "", &["junit4"], JUNIT4);
    let project = till_with(sample("junit4/TillTest.java"));
    run(project.command("sh").args(["-c", &compile])).assert_code(0);
    // The edit has to be plainly newer than the class.
    let past = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
    for path in ["src/test/java/TillTest.java", "target/TillTest.class"] {
        std::fs::File::open(project.root.join(path)).unwrap().set_modified(past).unwrap();
    }
    let project = project.checked(test.split(' ').map(|it| it.replace('\'', "")).collect());
    let finished = project.fix("--wake");
    finished.assert_code(0).assert_says("not tested, as the command does not compile it");
    assert!(!finished.stdout.contains("now checks"), "{}", finished.stdout);
    assert_eq!(
        project.read("src/test/java/TillTest.java").as_bytes(),
        sample("junit4/TillTest.java")
    );
}

#[test]
fn a_skip_keeps_the_statements_of_a_nested_block() {
    let tests = "\
import org.junit.*;
public class TillTest {
  @Test public void offline() {
    if (Boolean.valueOf(\"true\")) { { System.out.flush(); return; } }
    Assert.assertNotNull(new Till());
  }
}
";
    let project =
        till_with(tests).checked(shell(commands(17, "", &["junit4"], JUNIT4).join(" && ")));
    project.fix("").assert_says("use an assumption");
    assert!(project.read("src/test/java/TillTest.java").contains("System.out.flush();"));
}
