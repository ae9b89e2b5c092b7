//! Gradle, with its daemon and its caches.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::jdk::not_observed;
use crate::support::{Finished, Project, run, tool};

/// A project whose daemon is its own, and ends with it.
struct Build(Project);

impl Build {
    fn run(&self, mut command: Command) -> Finished {
        command.env("JAVA_HOME", tool("java/jdk17"));
        run(command.env("GRADLE_USER_HOME", tool("java").join("gradle-home")))
    }

    fn plain(&self, arguments: &[&str]) -> Finished {
        let mut command = self.0.command("./gradlew");
        command.args(arguments);
        self.run(command)
    }

    fn check(&self, arguments: &[&str]) -> Finished {
        self.run(self.0.greenrot(&[&["check", "--format", "json"], arguments].concat()))
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        self.plain(&["--stop"]);
    }
}

#[test]
fn the_shared_cases_although_the_task_is_up_to_date_or_cached() {
    let project = Project::named("my shop").with_sample("java").with_sample("java-gradle");
    std::fs::remove_file(project.root.join("pom.xml")).unwrap();
    let gradle = tool("java/gradle/bin/gradle");
    let daemons = project.root.join(".gradle/daemons");
    let (gradle, daemons) = (gradle.display(), daemons.display());
    project.write(
        "gradlew",
        format!(
            "#!/bin/sh\nexec '{gradle}' '-Dorg.gradle.daemon.registry.base={daemons}' \"$@\"\n"
        ),
    );
    std::fs::set_permissions(project.root.join("gradlew"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let build = Build(project);
    let project = &build.0;
    build.plain(&["test"]).assert_code(0);
    build.plain(&["test"]).assert_says(":test UP-TO-DATE");

    // Gradle goes by content, so it does not compile a file again that was only saved again.
    let saved = "src/test/java/shop/Checks.java";
    project.write(saved, project.read(saved));
    let finished = build.check(&[]);
    finished.assert_code(1).assert_says("running `./gradlew test`");
    project.assert_scores(&finished);
    assert_eq!(finished.outcome("shop.JupiterTest$EmptyCart.firstItemHasAPrice"), "passed");
    let in_groovy: Vec<String> = not_observed(&finished).into_keys().collect();
    assert_eq!(in_groovy, ["shop.GroovyTest.total"]);

    build.plain(&["cleanTest", "test"]).assert_says(":test FROM-CACHE");
    let finished = build.check(&["--", "./gradlew", "cleanTest", "test"]);
    project.assert_scores(&finished);

    let only_groovy = build.check(&["--", "./gradlew", "test", "--tests", "shop.GroovyTest.total"]);
    only_groovy.assert_code(2).assert_says("these are in Groovy");
    build
        .check(&["--", "./gradlew", "classes"])
        .assert_code(2)
        .assert_says("no Gradle `Test` task ran");
}
