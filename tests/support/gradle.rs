//! A Gradle build whose daemon is its own, and ends with it.

use std::process::Command;

use super::{Finished, Project, run, tool};

pub struct GradleBuild(pub Project);

impl GradleBuild {
    /// The shop's Java tests, with Gradle in place of Maven.
    pub fn of_the_shop(project: Project) -> Self {
        let project = project.with_sample("java").with_sample("java-gradle");
        std::fs::remove_file(project.root.join("pom.xml")).unwrap();
        Self::of(project)
    }

    /// Gives the project a wrapper.
    pub fn of(project: Project) -> Self {
        let (gradle, daemons) =
            (tool("java/gradle/bin/gradle"), project.root.join(".gradle/daemons"));
        let registry = format!("-Dorg.gradle.daemon.registry.base={}", daemons.display());
        let script = format!("exec '{}' '{registry}' \"$@\"", gradle.display());
        Self(project.with_script("gradlew", &script))
    }

    /// Gives a command the JDK and the Gradle home of the tests.
    pub fn run(command: &mut Command) -> Finished {
        command.env("JAVA_HOME", tool("java/jdk17"));
        run(command.env("GRADLE_USER_HOME", tool("java").join("gradle-home")))
    }

    pub fn plain(&self, arguments: &[&str]) -> Finished {
        Self::run(self.0.command("./gradlew").args(arguments))
    }
}

impl Drop for GradleBuild {
    fn drop(&mut self) {
        self.plain(&["--stop"]);
    }
}
