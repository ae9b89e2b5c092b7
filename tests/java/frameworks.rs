//! Test frameworks and assertion libraries, under a plain `java` command.

use crate::jdk::{CONSOLE, JUNIT4, Jdk, assert_exact, not_observed};
use crate::support::Project;

const TESTNG: [&str; 6] = [
    "org.testng.TestNG",
    "-usedefaultlisteners",
    "false",
    "-testclass",
    "ng.ShopTest,ng.WholeClassTest",
    "-verbose",
];

#[test]
fn the_shared_cases_under_the_console_launcher() {
    let (project, jdk) = (Project::sample("java"), Jdk::new(17, &["junit5", "libraries"]));
    let finished = jdk.compile(&project, &[]).check(&project, &CONSOLE);
    assert_exact(&project, &finished);
    assert_eq!(finished.outcome("shop.JupiterTest#casesAreJudgedTogether(int)"), "passed");
    assert_eq!(finished.outcome("shop.Junit4Test#skipped"), "skipped");
}

#[test]
fn libraries_and_the_life_cycle_of_jupiter() {
    let (project, jdk) =
        (Project::sample("java-libraries"), Jdk::new(17, &["junit6", "libraries"]));
    let finished = jdk.compile(&project, &[]).check(&project, &CONSOLE);
    assert_exact(&project, &finished);
    assert_eq!(finished.outcome("libs.LifecycleTest#disabled"), "skipped");
    assert_eq!(finished.outcome("libs.LifecycleTest#fromAnInterface"), "passed");
}

#[test]
fn the_checks_of_web_and_reactive_libraries() {
    let (project, jdk) = (Project::sample("java-web"), Jdk::new(17, &["junit6", "web"]));
    assert_exact(&project, &jdk.compile(&project, &[]).check(&project, &CONSOLE));
}

#[test]
fn a_static_nested_class_is_not_run_with_its_outer_one() {
    let source = "import org.junit.jupiter.api.*;
class ItTest {
  @Test void outer() { Assertions.assertEquals(3, \"tea\".length()); }
  @Nested static class Inner { // expect: never-run not-collected error
    @Test void inner() { Assertions.assertEquals(4, \"tea\".length()); }
  }
}";
    let (project, jdk) =
        (Project::empty().with("test/ItTest.java", source), Jdk::new(17, &["junit5"]));
    let outer_class = [CONSOLE[0], CONSOLE[1], "--select-class=ItTest"];
    assert_exact(&project, &jdk.compile(&project, &[]).check(&project, &outer_class));
}

#[test]
fn the_cause_is_the_call_that_threw_and_none_that_returned() {
    let source = "public class ItTest {
  static String text() { org.junit.Assert.assertEquals(1, \"a\".length()); return \"tea\"; }
  @org.junit.Test public void it() {
    try {
      String rest = String.join(\"\", text())
          .trim()
          .substring(9)
          .toLowerCase();
      org.junit.Assert.assertEquals(\"\", rest);
    } catch (IndexOutOfBoundsException ignored) {}
  }
}";
    let (project, jdk) =
        (Project::empty().with("test/ItTest.java", source), Jdk::new(17, &["junit4"]));
    let finished = jdk.compile(&project, &[]).check(&project, &[JUNIT4, "ItTest"]);
    let at = &finished.assert_code(1).json()["findings"][0]["at"];
    assert_eq!((at["line"].as_u64(), at["column"].as_u64()), (Some(7), Some(12)));
}

fn testng(version: u32, jars: &str) {
    let (project, jdk) = (Project::sample("java-testng"), Jdk::new(version, &[jars]));
    // TestNG's exit code is 2 where it skipped a test, which would count as a failed command.
    let finished = jdk.compile(&project, &[]).check(&project, &[&TESTNG[..], &["0"]].concat());
    finished.assert_code(3);
    project.assert_scores(&finished);
    assert!(not_observed(&finished).is_empty());
    assert_eq!(finished.outcome("ng.ShopTest#skipped"), "skipped");
    assert_eq!(finished.outcome("ng.ShopTest#skippedWithIt"), "skipped");
    assert_eq!(finished.outcome("ng.ShopTest#inherited"), "passed");
}

#[test]
fn testng_6_on_jdk_8() {
    testng(8, "testng6");
}

#[test]
fn testng_7() {
    testng(17, "testng7");
}

#[test]
fn tests_in_parallel_keep_their_own_hits_and_a_shared_thread_accuses_nobody() {
    let (project, jdk) = (Project::sample("java-parallel"), Jdk::new(17, &["junit5"]));
    let settings = [
        "enabled=true",
        "mode.default=concurrent",
        "config.strategy=fixed",
        "config.fixed.parallelism=5",
    ];
    let settings = settings.map(|it| format!("--config=junit.jupiter.execution.parallel.{it}"));
    let arguments: Vec<&str> =
        CONSOLE.into_iter().chain(settings.iter().map(String::as_str)).collect();
    let finished = jdk.compile(&project, &[]).check(&project, &arguments);
    finished.assert_code(1);
    project.assert_scores(&finished);
    let report = finished.json();
    let in_helper =
        report["findings"].as_array().unwrap().iter().find(|it| it["reason"] == "empty-loop");
    assert_eq!(
        in_helper.unwrap()["tests"],
        serde_json::json!(["side.SideBySideTest#rottenInTheSameHelper"])
    );
    let unclear: Vec<String> = not_observed(&finished).into_keys().collect();
    assert_eq!(unclear, ["side.SideBySideTest#checksOnASharedThread"]);
}

#[test]
fn a_swallowed_message_keeps_its_text() {
    let source = r#"public class ItTest {
  @org.junit.Test public void größe() {
    try {
      org.junit.Assert.assertTrue("\"a\\\n\0 é😀 \ud800 \udc00" + "x".repeat(300), "".length() > 0);
    } catch (Throwable ignored) {}
  }
}"#;
    let (project, jdk) =
        (Project::empty().with("test/ItTest.java", source), Jdk::new(17, &["junit4"]));
    let finished =
        jdk.compile(&project, &["-encoding", "UTF-8"]).check(&project, &[JUNIT4, "ItTest"]);
    let finding = &finished.assert_code(1).json()["findings"][0];
    assert_eq!(finding["detail"], format!("\"a\\\n\0 é😀 ? ?{}", "x".repeat(300)));
    assert_eq!(finding["tests"][0], "ItTest#größe");
}
