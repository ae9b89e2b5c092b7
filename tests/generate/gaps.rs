//! In a project, only what the existing tests miss gets a test.

use crate::harness::{Suite, greenrot};
use crate::support::{Finished, Project, run};

const SUITE: &str = "src/test/java/shop/PricesGeneratedTest.java";
const TESTS: &str = "src/test/java/shop/PricesTest.java";

fn generate(project: &Project, words: &str) -> Finished {
    let words = format!("generate shop.Prices --budget 3000evals --seed 1 --runs 1 {words}");
    run(&mut greenrot(project, 17, words.trim_end()))
}

#[test]
fn each_new_test_fills_a_gap_and_then_there_is_nothing_to_add() {
    let project = Project::sample("generate-gaps");
    let suite = Suite::all(&project, &generate(&project, "--format json")).remove(0);
    suite
        .assert_holds("// Covers a branch of discounted() that was untested: if (cents > 1000)")
        .assert_holds("// Checks log(), which was pseudo-tested")
        .assert_holds("// Covers rounded(), which was untested.")
        // One test checks this, and another checks that without naming the class.
        .assert_lacks("taxed(")
        .assert_lacks("shipping(")
        // Set-up for the whole class calls this, and its second test checks the result.
        .assert_lacks("deposit(")
        // A test notices `true`, so this is not pseudo-tested.
        .assert_holds("// Fails if isFree() returns a default value, which went unnoticed.")
        // The project's licence, tabs and AssertJ.
        .assert_holds("\n\t\tassertThat(");
    assert!(suite.source.starts_with("/* Copyright the shop. */\npackage shop;"));
    assert_eq!(suite.report["existing_tests"]["running_the_class"], 7);
    assert_eq!(suite.report["existing_tests"]["failed"], 0);
    assert!(!project.root.join("written-by-a-test").exists());
    assert!(suite.report["tests"].as_u64().unwrap() <= 5, "{}", suite.source);

    generate(&project, "--out more")
        .assert_code(0)
        .assert_says("nothing to add to the existing tests");
    assert!(!project.root.join("more").exists());
    // The suite that is being replaced is not one of the existing tests.
    generate(&project, "--force").assert_code(0).assert_says("7 of them run the class");
    assert_eq!(project.read(SUITE), suite.source);
}

#[test]
fn existing_tests_are_ignored_on_request_or_if_they_do_not_compile() {
    let project = Project::sample("generate-gaps");
    generate(&project, "--ignore-existing-tests").assert_code(0);
    let whole = project.read(SUITE);
    assert!(whole.contains("taxed("), "{whole}");
    project.write(TESTS, project.read(TESTS).replace("taxed(", "taxd("));
    generate(&project, "--force")
        .assert_code(0)
        .assert_says("the existing tests are ignored")
        .assert_says("PricesTest.java");
    assert_eq!(project.read(SUITE), whole);
}

#[test]
fn tests_that_fail_prove_nothing_about_gaps() {
    let project = Project::sample("generate-gaps");
    for test in ["DepositTest", "TillTest"] {
        std::fs::remove_file(project.root.join(TESTS.replace("PricesTest", test))).unwrap();
    }
    let failing = "package shop; class PricesTest { @org.junit.jupiter.api.Test void red() { new Prices().taxed(5); throw new Error(); } }";
    project.write(TESTS, failing);
    generate(&project, "").assert_code(0).assert_says("1 failed or did not run here");
    let suite = project.read(SUITE);
    assert!(suite.contains("taxed(") && !suite.contains("untested"), "{suite}");
}
