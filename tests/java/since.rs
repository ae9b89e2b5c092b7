//! `greenrot check --since`, under Maven and Gradle.

use crate::maven::on_jdk;
use crate::support::Project;
use crate::support::gradle::GradleBuild;

const NEW_TEST: &str = "package shop;
import org.junit.jupiter.api.*;
class NewTest {
  @Test void rotten() { for (int price : new Cart().prices())
    Assertions.assertTrue(price > 0); }
  @Nested class Inner { @Test void inner() { Assertions.assertEquals(0, new Cart().total()); } }
}
";

#[test]
fn maven_runs_only_the_classes_that_a_change_touches() {
    let project = Project::sample("java").committed();
    project.write("src/test/java/shop/NewTest.java", NEW_TEST);
    // The first goal is narrowed by `-Dtest`, and the second by a list of excludes.
    for goal in ["test", "verify"] {
        let finished = on_jdk(
            17,
            &mut project.greenrot(&[
                "check", "--since", "main", "--format", "json", "--", "mvn", "-B", "-q", goal,
            ]),
        );
        assert_eq!(finished.assert_code(1).test_names(), ["inner", "rotten"]);
        assert_eq!(finished.places_of(&["fully-rotten"]), ["src/test/java/shop/NewTest.java:5"]);
    }
}

#[test]
fn gradle_runs_the_users_of_a_changed_helper_and_still_fails_with_a_test() {
    let checks = "package shop;\nclass Sizes {\n  static void small(int size) { org.junit.jupiter.api.Assertions.assertTrue(size < 3); }\n  static void other() {}\n}\n";
    let user = |class: &str, call: &str| {
        format!(
            "package shop;\nclass {class} {{ @org.junit.jupiter.api.Test void {call}() {{ Sizes.{call}({}); }} }}\n",
            if call == "small" { "1" } else { "" }
        )
    };
    let project = Project::empty()
        .with("src/test/java/shop/Sizes.java", checks)
        .with("src/test/java/shop/SmallTest.java", user("SmallTest", "small"))
        .with("src/test/java/shop/OtherTest.java", user("OtherTest", "other"));
    let build = GradleBuild::of_the_shop(project);
    let project = &build.0;
    ["init -q -b main", "add .", "commit -q -m first"].into_iter().for_each(|it| project.git(it));
    let since = || {
        GradleBuild::run(&mut project.greenrot(&["check", "--since", "main", "--format", "json"]))
    };
    project.edit("src/test/java/shop/Sizes.java", "< 3", "< 2");
    assert_eq!(since().assert_code(0).test_names(), ["small"]);
    project.edit("src/test/java/shop/Sizes.java", "< 2", "< 1");
    assert_eq!(since().assert_code(3).test_names(), ["small"]);
}

#[test]
fn maven_runs_no_class_that_the_command_excludes() {
    let slow = "package shop;\nclass SlowTest { @org.junit.jupiter.api.Test void slow() { assert false; } }\n";
    let project = Project::sample("java").with("excluded.txt", "**/SlowTest.java\n").committed();
    let project = project
        .with("src/test/java/shop/SlowTest.java", slow)
        .with("src/test/java/shop/NewTest.java", NEW_TEST);
    let mut command = project.greenrot(&[
        "check", "--since", "main", "--format", "json", "--", "mvn", "-B", "-q", "test",
    ]);
    let finished = on_jdk(17, command.arg("-Dsurefire.excludesFile=excluded.txt"));
    assert_eq!(
        finished.assert_code(1).places_of(&["fully-rotten"]),
        ["src/test/java/shop/NewTest.java:5"]
    );
    assert_eq!(
        finished.json()["left_out"],
        serde_json::json!(["src/test/java/shop/SlowTest.java::SlowTest::slow"])
    );
}
