//! The shop's Java tests, under Maven and under Gradle.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::java::QUICK_START;
use crate::support::{Finished, Project, run, tool};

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

fn with_jdk(command: &mut Command) -> Finished {
    command.env("JAVA_HOME", tool("java/jdk17")).env("MAVEN_OPTS", QUICK_START);
    run(command.env("GRADLE_USER_HOME", tool("java").join("gradle-home")))
}

fn fix_and_wake(project: &Project, command: &[&str]) {
    project.write("src/test/java/shop/BystanderTest.java", BYSTANDER);
    let greenrot = |arguments: &[&str]| with_jdk(&mut project.greenrot(arguments));
    let check = || greenrot(&[&["check", "--format", "json", "--"], command].concat());
    assert_eq!(check().assert_code(1).places_of(&["missed-fail", "missed-skip"]).len(), 3);
    std::fs::remove_file(project.root.join("ran")).unwrap();

    greenrot(&["fix"]).assert_code(0).assert_says("JUnit 3 has no way to skip a test");
    assert!(!project.root.join("ran").exists(), "the rerun was not narrowed");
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

/// Ends the project's own daemon, however the test ends.
struct Daemon<'a>(&'a Project);

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        with_jdk(self.0.command("./gradlew").arg("--stop"));
    }
}

#[test]
fn gradle() {
    let project = Project::sample("java").with_sample("java-gradle");
    std::fs::remove_file(project.root.join("pom.xml")).unwrap();
    std::fs::remove_dir_all(project.root.join("src/test/groovy")).unwrap();
    let (gradle, daemons) = (tool("java/gradle/bin/gradle"), project.root.join(".gradle/daemons"));
    let (gradle, daemons) = (gradle.display(), daemons.display());
    project.write(
        "gradlew",
        format!(
            "#!/bin/sh\nexec '{gradle}' '-Dorg.gradle.daemon.registry.base={daemons}' \"$@\"\n"
        ),
    );
    std::fs::set_permissions(project.root.join("gradlew"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let _daemon = Daemon(&project);
    fix_and_wake(&project, &["./gradlew", "test"]);
}
