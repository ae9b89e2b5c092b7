//! What `check` finds.

use crate::support::Project;
use crate::{A_TEST, check, class, findings, load, with_methods};

#[test]
fn the_shop_has_its_expected_findings() {
    let project = load(Project::sample("pharo"));
    let finished = check(&project, &[]);
    project.assert_scores(finished.assert_code(1));
    assert_eq!(finished.outcome("ShopCartTest>>#testSkipped"), "skipped");
    assert_eq!(finished.outcome("ShopEmptyCartTest>>#testFirstItemHasAPrice"), "passed");
}

#[test]
fn the_idioms_have_their_expected_findings_and_all_is_observed() {
    let project = load(Project::sample("pharo-idioms"));
    let finished = check(&project, &[]);
    project.assert_scores(finished.assert_code(1));
    assert_eq!(finished.unobserved(""), [""; 0]);
    assert_eq!(finished.outcome("AssertionTest>>#testMarkedAsFailing"), "expected-failure");
    assert_eq!(finished.outcome("TraitUserTest>>#testOldItems"), "passed");
    assert!(!finished.stdout.contains("testExcluded"));
    assert!(!finished.stdout.contains("AbstractStackTest>>#testInherited"));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let project = load(Project::sample("pharo-idioms"));
    for path in project.files().iter().filter(|path| path.ends_with(".st")) {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    project.assert_scores(check(&project, &[]).assert_code(1));
}

#[test]
fn a_test_that_fails_is_named_and_not_accused() {
    let project = with_methods(
        "testFails\n\tself assert: 1 equals: 2.\n\tself assert: 1 < 2\n\n\
         testRaises\n\tself error: 'a \"b\" \\ é'.\n\tself assert: 1 < 2\n\n\
         testPassesAgainstTheOdds\n\t<expectedFailure>\n\tself assert: 1 < 2\n\n\
         testPasses\n\tself assert: 1 < 2",
    );
    let finished = check(&project, &[]);
    project.assert_scores(finished.assert_code(3));
    finished.assert_says("FAILED ATest>>#testFails: TestFailure: Got 1 instead of 2.");
    finished.assert_says("FAILED ATest>>#testRaises: Error: a \"b\" \\ é");
    assert_eq!(finished.outcome("ATest>>#testPassesAgainstTheOdds"), "failed");
    assert_eq!(finished.outcome("ATest>>#testPasses"), "passed");
}

#[test]
fn a_test_that_ends_the_image_costs_no_earlier_one() {
    let project = with_methods(
        "testA\n\t#() do: [ :each | self assert: each ] \"expect: fully-rotten empty-loop error\"\n\n\
         testB\n\tSmalltalk exit: 9.\n\tself assert: 1 < 2",
    );
    let finished = check(&project, &[]);
    project.assert_scores(finished.assert_code(3));
    assert_eq!(finished.outcome("ATest>>#testB"), "unfinished");
}

#[test]
fn methods_that_tests_reflect_on_stay_as_they_are() {
    let project = with_methods(
        "example\n\tself assert: 1 < 2\n\n\
         testContext\n\tthisContext isNil ifTrue: [ self assert: 1 < 2 ]\n\n\
         testHolders\n\tself assert: 1 < 2. 1 > 2 ifTrue: [ self pointersTo ]\n\n\
         testSource\n\tself deny: ((ATest >> #example) sourceCode includesSubstring: 'Probe')",
    );
    let namesake = class("BTest", "example\n\tself assert: 1 < 2");
    let project = load(project.with("src/A-Tests/BTest.class.st", namesake));
    let finished = check(&project, &[]);
    let unwatched = |tests| format!("ATest.class.st:1 unwatched-file error {tests}");
    assert_eq!(findings(finished.assert_code(1)), [unwatched(0), unwatched(2)]);
    assert_eq!(finished.unobserved("thisContext"), ["ATest>>#testContext", "ATest>>#testHolders"]);
    assert_eq!(finished.unobserved("looks into"), ["ATest>>#example"]);
}

#[test]
fn code_that_does_not_parse_is_named_and_the_rest_is_judged() {
    let rotten = "testB\n\t#() do: [ :each | self assert: each ]";
    let project = with_methods(&format!("testA\n\tself assert: 1 < 2\n\n{rotten}"))
        .with(A_TEST, class("ATest", &format!("testA\n\tself assert: )\n\n{rotten}")))
        .with("src/A-Tests/BTest.class.st", "Class { #name : #BTest }\nBTest >> testB [")
        .with("src/A-Tests/CTest.class.st", b"\"\xe9\" Class { #name : #CTest }")
        .with("src/A/Production.class.st", "not Tonel");
    let finished = check(&project, &[]);
    let expected = [
        "ATest.class.st:1 unwatched-file error 1",
        "ATest.class.st:1 unwatched-file error 0",
        "ATest.class.st:13 empty-loop error 1",
        "BTest.class.st:1 unwatched-file error 0",
        "CTest.class.st:1 unwatched-file error 0",
    ];
    assert_eq!(findings(finished.assert_code(1)), expected);
    assert_eq!(finished.unobserved("line 8: expected an expression"), ["ATest>>#testA"]);
    assert_eq!(
        finished.unobserved("line 2: this method never ends"),
        ["src/A-Tests/BTest.class.st"]
    );
    assert_eq!(finished.unobserved("not UTF-8"), ["src/A-Tests/CTest.class.st"]);
    assert!(!finished.stdout.contains("Production"));
}

#[test]
fn a_helper_from_outside_the_project_may_check_and_is_no_site() {
    let subclass =
        class("ATest", "testA\n\tself inspectAll\n\ntestB\n\t#() do: [ :each | self inspectAll ]");
    let project =
        load(Project::empty().with(A_TEST, subclass.replace("#TestCase", "#LibraryTest")).with(
            "Library/LibraryTest.class.st",
            class("LibraryTest", "inspectAll\n\tself assert: 1 < 2"),
        ));
    std::fs::remove_dir_all(project.root.join("Library")).unwrap();
    let finished = check(&project, &[]);
    project.assert_scores(finished.assert_code(0));
    assert_eq!(finished.outcome("ATest>>#testB"), "passed");
}

#[test]
fn a_resource_is_set_up_once_for_all_its_tests_and_torn_down() {
    let methods =
        "setUp\n\tStdio stdout nextPutAll: '<up>'\n\ntearDown\n\tStdio stdout nextPutAll: '<down>'";
    let resource = class("Shelf", methods).replace("#TestCase", "#TestResource");
    let tests = class("ATest", "testA\n\tself assert: 1 < 2\n\ntestB\n\tself assert: 1 < 2")
        + "ATest class >> resources [\n\t^ { Shelf }\n]\n";
    let project =
        load(Project::empty().with(A_TEST, tests).with("src/A-Tests/Shelf.class.st", resource));
    check(&project, &[]).assert_code(0).assert_says("<up><down>SUnit: 2 passed");
}

#[test]
fn a_test_that_did_not_run_excuses_only_the_helper_that_it_calls() {
    let helper = |name| format!("{name}: all\n\tall do: [ :each | self assert: each ]");
    let methods = format!(
        "{}\n\n{}\n\ntestA\n\tself shared: #()\n\ntestB\n\tself own: #()",
        helper("shared"),
        helper("own")
    );
    let subclass = class("BTest", "testC\n\tself shared: #(true)").replace("#TestCase", "#ATest");
    let project = Project::empty().with(A_TEST, class("ATest", &methods));
    let project = load(project.with("src/B-Tests/BTest.class.st", subclass));
    let (shared, own) = ("ATest.class.st:8 empty-loop", "ATest.class.st:13 empty-loop");
    // The subclass would also run the other two tests, with whatever it overrides.
    let expected = [format!("{shared} warning 1"), format!("{own} warning 1")];
    assert_eq!(findings(&check(&project, &["test", "A-Tests"])), expected);

    let skips = format!("{methods}\n\ntestC\n\tself skip.\n\tself shared: #(true)");
    let expected = [format!("{shared} warning 1"), format!("{own} error 1")];
    assert_eq!(findings(&check(&with_methods(&skips), &[])), expected);
}

#[test]
fn a_run_in_which_no_test_passed_says_nothing() {
    let project = with_methods("testA\n\tself skip\n\ntestB\n\tself assert: 1 > 2");
    check(&project, &[]).assert_code(2).assert_says("no test passed");
}

#[test]
fn checks_that_run_and_cannot_fail() {
    let project = with_methods(
        "testDropped\n\tself assert: 1 < 2.\n\t3 + 4 = 8 \"expect: cannot-fail dropped-result warning\"\n\n\
         testSize\n\tself assert: #() size >= 0 \"expect: cannot-fail always-true warning\"\n\n\
         testHandler\n\t[ self assert: 1 < 2 \"expect: cannot-fail swallowed error\"\n\t] on: Exception do: [ :e | nil ]\n\n\
         testSound\n\t[ self assert: #(1) size >= 1 ] on: ZeroDivide do: [ :e | nil ]",
    );
    project.assert_scores(check(&project, &[]).assert_code(1));
}
