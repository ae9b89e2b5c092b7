//! `fix`, `--todo` and `--wake`. The image keeps its old methods throughout, as a real one does.

use crate::support::{Finished, Project, run};
use crate::{A_TEST, check, class, greenrot, load, with_methods};

fn fix(project: &Project, options: &[&str]) -> Finished {
    run(greenrot(project, &["fix"]).args(options))
}

fn sources(project: &Project) -> Vec<String> {
    project.files().iter().map(|path| project.read(path)).collect()
}

/// Fixes a class of these methods, and asserts what they have become.
#[track_caller]
fn assert_fixes(options: &[&str], before: &str, after: &str) -> Finished {
    let project = with_methods(before);
    check(&project, &[]);
    let finished = fix(&project, options);
    assert_eq!(
        project.read(A_TEST),
        class("ATest", after),
        "{}{}",
        finished.stdout,
        finished.stderr
    );
    finished
}

#[test]
fn fix_leaves_the_shop_green_with_no_missed_fail_or_skip() {
    let project = load(Project::sample("pharo"));
    check(&project, &[]);
    fix(&project, &[]).assert_code(0).assert_says("ShopEmptyCartTest>>#testFirstItemHasAPrice");
    assert_eq!(check(&project, &[]).unobserved("differs from the file").len(), 3);

    let reloaded = check(&load(project), &[]);
    assert_eq!(
        reloaded.assert_code(1).outcome("ShopEmptyCartTest>>#testFirstItemHasAPrice"),
        "skipped"
    );
    assert!(!reloaded.findings().iter().any(|finding| finding.contains("missed-")));
}

#[test]
fn wake_after_fix_shows_the_bugs_of_the_shop_and_then_settles() {
    let project = load(Project::sample("pharo"));
    check(&project, &[]);
    fix(&project, &[]).assert_code(0);
    let woken = fix(&project, &["--wake", "--todo"]);
    woken.assert_code(1).assert_says("6 tests woken: 2 passing, 4 failing");
    woken.assert_says("Got 10 instead of 11.").assert_says("Error was not raised");
    let fixed = sources(&project);
    fix(&project, &["--wake", "--todo"]).assert_code(0);
    assert_eq!(sources(&project), fixed);
}

#[test]
fn every_idiom_is_woken_or_explained_and_none_is_rolled_back() {
    let project = load(Project::sample("pharo-idioms"));
    check(&project, &[]);
    let woken = fix(&project, &["--wake", "--todo"]);
    woken.assert_code(1).assert_says("5 left alone; 10 tests woken");
    assert!(!woken.stdout.contains("rolled back"), "{}", woken.stdout);

    let project = load(project);
    let fixed = sources(&project);
    assert_eq!(check(&project, &[]).outcome("AssertionTest>>#testTwice2"), "failed");
    fix(&project, &["--wake", "--todo"]);
    assert_eq!(sources(&project), fixed);
}

#[test]
fn a_second_fix_can_edit_a_method_that_the_first_has_edited() {
    let project = with_methods(
        "testA\n\t1 > 2 ifTrue: [ self assert: false ].\n\t#() do: [ :each | self assert: each ]",
    );
    check(&project, &[]);
    fix(&project, &[]).assert_code(0);
    fix(&project, &["--wake"]).assert_code(1).assert_says("the loop never ran");
}

#[test]
fn a_missed_fail_keeps_its_description_and_its_cascade() {
    assert_fixes(
        &[],
        "testA\n\t1 > 2 ifTrue: [ self deny: true description: 'it''s ' , 'odd' resumable: false ].\n\
         \t1 > 2 ifTrue: [ self yourself; assert: false; yourself ].\n\
         \t1 > 2 ifTrue: [ self assert: false description: 'go on' resumable: true ]",
        "testA\n\t1 > 2 ifTrue: [ self fail: 'it''s ' , 'odd' ].\n\
         \t1 > 2 ifTrue: [ self yourself; fail; yourself ].\n\
         \t1 > 2 ifTrue: [ self assert: false description: 'go on' resumable: true ]",
    )
    .assert_says("its failure can be resumed");
}

#[test]
fn a_skip_gives_its_condition_and_keeps_what_the_return_did() {
    assert_fixes(
        &[],
        "testA\n\t'a' = 'b' ifFalse: [ ^ self tearDown ].\n\tself assert: 1 > 2\n\n\
         testB\n\t[ self error: 'a' ] on: Error do: [ :error | ^ nil ].\n\tself assert: 1 > 2\n\n\
         testC\n\t(Smalltalk at: #Absent ifAbsent: [ nil ])\n\t\tifNotNil: [ self assert: 1 > 2 ]",
        "testA\n\t'a' = 'b' ifFalse: [ self tearDown. ^ self skip: '(''a'' = ''b'') not' ].\n\tself assert: 1 > 2\n\n\
         testB\n\t[ self error: 'a' ] on: Error do: [ :error | ^ self skip: 'Error was raised' ].\n\tself assert: 1 > 2\n\n\
         testC\n\t(Smalltalk at: #Absent ifAbsent: [ nil ])\n\t\tifNotNil: [ self assert: 1 > 2 ]\n\
         \t\tifNil: [ self skip: 'needs (Smalltalk at: #Absent ifAbsent: [ nil ]) isNotNil' ]",
    )
    .assert_code(0);
}

#[test]
fn guards_share_one_declaration_and_a_sound_test_stays_green() {
    assert_fixes(
        &["--wake"],
        "testA\n\t\"Why.\"\n\t#() do: [ :a | self assert: a ]. \"one\"\n\t#() do: [ :b | self deny: b ]\n\n\
         testB\n\t| list |\n\tlist := OrderedCollection new.\n\
         \tself should: [ list add: 1. self error: 'a'.\n\t\t\"kept\"\n\t\tself deny: list isEmpty ] raise: Error",
        "testA\n\t\"Why.\"\n\t| loopRan otherLoopRan |\n\tloopRan := false.\n\
         \t#() do: [ :a | loopRan := true. self assert: a ]. \"one\"\n\
         \tloopRan ifFalse: [ self fail: 'the loop never ran' ].\n\totherLoopRan := false.\n\
         \t#() do: [ :b | otherLoopRan := true. self deny: b ].\n\
         \totherLoopRan ifFalse: [ self fail: 'the loop never ran' ]\n\n\
         testB\n\t| list |\n\tlist := OrderedCollection new.\n\
         \tself should: [ list add: 1. self error: 'a' ] raise: Error.\n\t\"kept\"\n\tself deny: list isEmpty",
    )
    .assert_says("2 tests woken: 1 passing, 1 failing");
}

#[test]
fn an_edit_that_would_change_behaviour_is_refused_with_the_reason() {
    let methods = "testA\n\t[ 1 < 2 ifTrue: [ ^ self ] ] on: Exception do: [ :any | ].\n\tself assert: 1 < 2\n\n\
        testB\n\t| it |\n\tself should: [ it := self error: 'a'. self assert: it ] raise: Error\n\n\
        testC\n\tself assertEmpty: (true ifTrue: [ #() collect: [ :each | self assert: each ] ])\n\n\
        testD\n\t1 < 2 ifTrue: [ ^ self ].\n\tself assert: 1 < 2\n\n\
        testE\n\tself testD.\n\tself assert: 1 < 2";
    let finished = assert_fixes(&["--wake"], methods, methods);
    for reason in [
        "a handler around it would catch the skip",
        "reads `it`, which the raising line never bound",
        "the value of its statement is used",
        "another method calls this test",
    ] {
        finished.assert_says(reason);
    }
}

#[test]
fn line_ends_and_the_byte_order_mark_survive() {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let before = "testA\n\t\"é\"\n\t#() do: [ :each |\n\t\tself assert: each ]";
    let project = with_methods(before).with(A_TEST, windows(class("ATest", before)));
    check(&project, &[]);
    fix(&project, &["--wake"]).assert_code(1);
    let after = "testA\n\t\"é\"\n\t| loopRan |\n\tloopRan := false.\n\t#() do: [ :each |\n\t\tloopRan := true.\n\
        \t\tself assert: each ].\n\tloopRan ifFalse: [ self fail: 'the loop never ran' ]";
    assert_eq!(project.read(A_TEST), windows(class("ATest", after)));
}
