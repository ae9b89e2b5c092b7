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
