//! Maven, with Surefire and Failsafe.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::jdk::{QUICK_START, assert_exact};
use crate::support::{Finished, Project, run, tool};

pub fn on_jdk(version: u32, command: &mut Command) -> Finished {
    run(command
        .env("JAVA_HOME", tool(&format!("java/jdk{version}")))
        .env("MAVEN_OPTS", QUICK_START))
}

fn check(project: &Project, arguments: &[&str]) -> Finished {
    on_jdk(
        17,
        project.greenrot(&["check", "--format", "json", "--", "mvn", "-B", "-q"]).args(arguments),
    )
}

#[test]
fn the_shared_cases_through_the_wrapper_in_a_folder_with_an_awkward_name() {
    let project = Project::named("my shop's #1").with_sample("java");
    project.write("mvnw", "#!/bin/sh\nexec mvn -B -q \"$@\"\n");
    std::fs::set_permissions(project.root.join("mvnw"), PermissionsExt::from_mode(0o755)).unwrap();
    let misnamed = "package shop;\nclass TillRules {\n\
        @org.junit.jupiter.api.Test void empty() { org.junit.jupiter.api.Assertions.assertNotNull(new Cart()); } } \
        // expect: never-run not-collected warning";
    project.write("src/test/java/shop/TillRules.java", misnamed);
    let mut command = project.greenrot(&["check", "--format", "json"]);
    let finished = on_jdk(17, command.env("JAVA_TOOL_OPTIONS", "-Dusers.own=kept"));
    assert_exact(&project, &finished);
    finished.assert_says("running `./mvnw test`").assert_says("-Dusers.own=kept");
    assert_eq!(finished.outcome("shop.JupiterTest$EmptyCart#firstItemHasAPrice"), "passed");

    // The id is one that Surefire takes, and a filtered run does not accuse a helper.
    let finished = check(
        &project,
        &["test", "-Dtest=shop.Junit4Test#sharedHelperIsCutShort", "-DforkCount=0"],
    );
    let in_helper = "src/test/java/shop/Checks.java:36 fully-rotten after-exception note";
    assert!(finished.findings().contains(in_helper), "{}", finished.stdout);
    assert_eq!(finished.json()["tests"].as_array().unwrap().len(), 1);

    check(&project, &["test", "-DskipTests"])
        .assert_code(2)
        .assert_says("tells Maven to skip the tests");
}

#[test]
fn testng_in_the_jvm_of_maven_itself() {
    let project = Project::sample("java-testng");
    assert_exact(&project, &check(&project, &["test", "-DforkCount=0"]));
}

#[test]
fn modules_on_the_module_path_with_failsafe_jacoco_and_several_forks() {
    let project = Project::sample("java-modules");
    let mut command = project.greenrot(&["check", "--format", "json", "--", "mvn", "-B", "verify"]);
    let finished = on_jdk(25, &mut command);
    assert_exact(&project, &finished);
    assert_eq!(finished.outcome("till.TillIT#sendsNoReceipt"), "passed");
    assert_eq!(finished.outcome("cart.CartTest#runsInItsModule"), "passed");
    assert!(!finished.stderr.contains("do not match with execution data"), "{}", finished.stderr);
    let coverage = project.read("cart/target/site/jacoco/jacoco.csv");
    assert!(coverage.contains(",Cart,0,"), "JaCoCo missed instructions:\n{coverage}");
}
