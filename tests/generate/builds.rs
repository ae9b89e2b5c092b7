//! In a project, the classpath, the JUnit version and the folder of tests come from its build.

use crate::harness::{Suite, greenrot};
use crate::support::{Project, run, tool};

#[test]
fn a_maven_module_gets_junit_4_tests_that_use_its_sibling() {
    let project = Project::sample("generate-maven");
    let mut command =
        greenrot(&project, 17, "generate shop --budget 600evals --seed 1 --format json");
    let suites = Suite::all(&project, &run(&mut command));
    let files: Vec<_> = suites.iter().map(|suite| suite.report["file"].as_str().unwrap()).collect();
    assert_eq!(
        files,
        ["Cart", "Tax"].map(|it| format!("shop/src/test/java/shop/{it}GeneratedTest.java"))
    );
    suites[0].assert_holds("import org.junit.Test;").assert_holds("import money.Price;");
}

#[test]
fn a_gradle_project_gets_tests_in_its_own_folder_for_its_own_junit() {
    let junit = tool("java/jars/junit4/junit.jar");
    let build = format!(
        "plugins {{ id 'java' }}\nsourceSets.test.java.srcDirs = ['checks']\n\
         dependencies {{ testImplementation files('{}', '{}') }}\n",
        junit.display(),
        junit.with_file_name("hamcrest-core.jar").display()
    );
    let project = Project::empty()
        .with("build.gradle", build)
        .with("settings.gradle", "")
        .with("gradle.properties", "org.gradle.daemon=false\n")
        .with(
            "src/main/java/a/Half.java",
            "package a; class Half { static int of(int x) { return x / 2; } static int one() { return 1; } }",
        )
        .with(
            "checks/a/OldTest.java",
            "package a; public class OldTest { @org.junit.Test public void one() { org.junit.Assert.assertEquals(1, Half.one()); } }",
        );
    let path = format!("{}:{}", tool("java/gradle/bin").display(), std::env::var("PATH").unwrap());
    let mut command = greenrot(&project, 17, "generate a.Half --budget 300evals --format json");
    command.env("PATH", path).env("GRADLE_USER_HOME", tool("java").join("gradle-home"));
    let suite = Suite::all(&project, &run(&mut command)).remove(0);
    assert_eq!(suite.report["file"], "checks/a/HalfGeneratedTest.java");
    suite.assert_holds("import org.junit.Test;").assert_holds("Half.of(").assert_lacks("Half.one(");
}
