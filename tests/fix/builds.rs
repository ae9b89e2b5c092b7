//! The shop's Java tests, under Maven and under Gradle.

use crate::support::Project;
use crate::support::gradle::GradleBuild;
use crate::support::jdk::QUICK_START;

/// A test that no edit affects, and that leaves a file behind when it runs.
const BYSTANDER: &str = "\
package shop;

public class BystanderTest {
  @org.junit.Test
  public void leavesAFile() throws Exception {
    new java.io.File(\"ran\").createNewFile();
    org.junit.Assert.assertTrue(new java.io.File(\"ran\").exists());
  }
}
";

fn fix_and_wake(project: &Project, command: &[&str]) {
    project.write("src/test/java/shop/BystanderTest.java", BYSTANDER);
    let greenrot = |arguments: &[&str]| {
        GradleBuild::run(project.greenrot(arguments).env("MAVEN_OPTS", QUICK_START))
    };
    let check = || greenrot(&[&["check", "--format", "json", "--"], command].concat());
    assert_eq!(check().assert_code(1).places_of(&["missed-fail", "missed-skip"]).len(), 3);
    std::fs::remove_file(project.root.join("ran")).unwrap();

    greenrot(&["fix"]).assert_code(0).assert_says("JUnit 3 has no way to skip a test");
    assert!(project.root.join("ran").exists(), "the whole suite did not confirm the edits");
    let report = project.report();
    let left = report.assert_code(1).places_of(&["missed-fail", "missed-skip"]);
    assert_eq!(left, ["src/test/java/shop/Junit3Test.java:12"]);

    let woken = greenrot(&["fix", "--wake"]);
    report.assert_errors_are_answered_by(woken.assert_code(1));
    assert!(!woken.stdout.contains("rolled back"), "{}", woken.stdout);
    assert!(project.read("src/test/java/shop/Junit4Test.java").contains("assertThrows("));
    project.assert_settled("--wake");
    project.assert_last_run_is_whole(check);
}

#[test]
fn maven() {
    fix_and_wake(&Project::sample("java"), &["mvn", "-B", "-q", "test"]);
}

#[test]
fn gradle() {
    let build = GradleBuild::of_the_shop(Project::empty());
    std::fs::remove_dir_all(build.0.root.join("src/test/groovy")).unwrap();
    fix_and_wake(&build.0, &["./gradlew", "test"]);
}
