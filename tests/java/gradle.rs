//! Gradle, with its daemon and its caches.

use crate::jdk::not_observed;
use crate::support::gradle::GradleBuild;
use crate::support::{Finished, Project};

impl GradleBuild {
    fn check(&self, arguments: &[&str]) -> Finished {
        Self::run(self.0.greenrot(&["check", "--format", "json"]).args(arguments))
    }
}

#[test]
fn the_shared_cases_although_the_task_is_up_to_date_or_cached() {
    let build = GradleBuild::of_the_shop(Project::named("my shop"));
    let project = &build.0;
    build.plain(&["test"]).assert_code(0);
    build.plain(&["test"]).assert_says(":test UP-TO-DATE");

    // Gradle goes by content, so it does not compile a file again that was only saved again.
    let saved = "src/test/java/shop/Checks.java";
    project.write(saved, project.read(saved));
    let finished = build.check(&[]);
    finished.assert_code(1).assert_says("running `./gradlew test`");
    let mut expected = project.expected();
    expected.insert(
        "src/test/groovy/shop/GroovyTest.groovy:1 not-observed unwatched-file error".into(),
    );
    assert_eq!(finished.findings(), expected);
    assert_eq!(finished.outcome("shop.JupiterTest$EmptyCart.firstItemHasAPrice"), "passed");
    assert!(not_observed(&finished).contains_key("shop.GroovyTest.total"));

    build.plain(&["cleanTest", "test"]).assert_says(":test FROM-CACHE");
    assert_eq!(build.check(&["--", "./gradlew", "cleanTest", "test"]).findings(), expected);

    let only_groovy = build.check(&["--", "./gradlew", "test", "--tests", "shop.GroovyTest.total"]);
    only_groovy.assert_code(2).assert_says("these are in Groovy");
    build
        .check(&["--", "./gradlew", "classes"])
        .assert_code(2)
        .assert_says("no Gradle `Test` task ran");
}

#[test]
fn isolated_projects_and_the_configuration_cache_stay_on() {
    let build = GradleBuild::of_the_shop(Project::empty());
    let project = &build.0;
    let script = project.read("build.gradle");
    project.write("settings.gradle", project.read("settings.gradle") + "include 'till'\n");
    project.write("till/build.gradle", script);
    let test = "class TillTest { @org.junit.jupiter.api.Test void it() { for (int it : new int[0]) assert it > 0; } }";
    project.write("till/src/test/java/TillTest.java", test);
    let command = ["./gradlew", "-Dorg.gradle.unsafe.isolated-projects=true", ":till:test"];
    build.plain(&command[1..]).assert_code(0);
    for _ in 0..2 {
        let finished = build.check(&[&["--"], &command[..]].concat());
        let expected = "till/src/test/java/TillTest.java:1 fully-rotten empty-loop error";
        assert_eq!(finished.assert_code(1).findings(), [expected.to_owned()].into());
    }
    build.plain(&command[1..]).assert_code(0).assert_says("Configuration cache entry");
}
