//! Images that do not match the files, and images that must not change.

use crate::support::Project;
use crate::{A_TEST, IMAGE, check, class, findings, load, with_methods};

const ROTTEN: &str = "testRotten\n\t#() do: [ :each | self assert: each ]";
const ONE_UNWATCHED: &str = "ATest.class.st:1 unwatched-file error 1";
const SOUND: &str = "testSound\n\tself assert: 'a  b' size equals: 4";

#[test]
fn a_method_that_differs_is_named_and_not_accused() {
    for edited in [ROTTEN.replace("each ]", "each odd ]"), ROTTEN.replace("#()", "'' ")] {
        let project = with_methods(&format!("{ROTTEN}\n\n{SOUND}"));
        project.write(A_TEST, class("ATest", &format!("{edited}\n\n{SOUND}")));
        let finished = check(&project, &[]);
        assert_eq!(findings(finished.assert_code(1)), [ONE_UNWATCHED]);
        assert_eq!(finished.unobserved("differs from the file"), ["ATest>>#testRotten"]);
    }
}

#[test]
fn comments_and_layout_are_no_difference_but_a_string_is() {
    let project = with_methods(&format!("{ROTTEN}\n\n{SOUND}"));
    let rotten = ROTTEN.replace("| self", "| \"it's\"\n\t\tself");
    project.write(A_TEST, class("ATest", &format!("{rotten}\n\n{}", SOUND.replace("a  b", "a b"))));
    let finished = check(&project, &[]);
    let expected = [ONE_UNWATCHED, "ATest.class.st:8 empty-loop error 1"];
    assert_eq!(findings(finished.assert_code(1)), expected);
    assert_eq!(finished.unobserved("differs from the file"), ["ATest>>#testSound"]);
}

#[test]
fn what_the_image_lacks_is_named_once() {
    let project = with_methods(SOUND)
        .with(A_TEST, class("ATest", &format!("{SOUND}\n\n{ROTTEN}")))
        .with("src/A-Tests/BTest.class.st", class("BTest", &format!("{SOUND}\n\n{ROTTEN}")))
        .with("src/C-Tests/CTest.class.st", class("CTest", ROTTEN));
    let finished = check(&project, &[]);
    let expected = ["A", "B", "C"].map(|it| format!("{it}Test.class.st:1 unwatched-file error 0"));
    assert_eq!(findings(finished.assert_code(1)), expected);
    assert_eq!(finished.unobserved("lacks this method"), ["ATest>>#testRotten"]);
    assert_eq!(finished.unobserved("lacks this class"), ["BTest"]);
    assert_eq!(finished.unobserved("lacks this package"), ["C-Tests"]);
    assert_eq!(finished.unobserved("").len(), 3);

    project.write("greenrot.toml", "exclude = ['C-Tests', 'BTest.class.st']");
    project.write(A_TEST, class("ATest", SOUND));
    check(&project, &[]).assert_code(0);
}

#[test]
fn an_image_with_nothing_of_the_project_is_an_error() {
    let project = load(Project::empty()).with(A_TEST, class("ATest", SOUND));
    check(&project, &[]).assert_code(2).assert_says("A-Tests: the image lacks this package");
}

#[test]
fn a_test_that_only_the_image_has_is_not_observed() {
    let project = with_methods(&format!("{ROTTEN}\n\n{SOUND}")).with(A_TEST, class("ATest", SOUND));
    let finished = check(&project, &[]);
    assert_eq!(findings(finished.assert_code(1)), [ONE_UNWATCHED]);
    finished.assert_says("the method that ran is not in the file");
    assert_eq!(finished.unobserved(""), ["ATest>>#testRotten"]);
}

#[test]
fn tests_of_a_class_or_a_trait_outside_the_project_are_only_counted() {
    let traits = "#superclass : #LibraryTest,\n\t#traits : 'TLibrary'";
    let subclass = class("ATest", SOUND).replace("#superclass : #TestCase", traits);
    let is_abstract = "LibraryTest class >> isAbstract [\n\t^ self == LibraryTest\n]\n";
    let shared = class("TLibrary", "testShared\n\tself assert: 1 < 2")
        .replace("Class {", "Trait {")
        .replace(",\n\t#superclass : #TestCase", "");
    let project = Project::empty()
        .with(A_TEST, subclass)
        .with("Library/LibraryTest.class.st", class("LibraryTest", ROTTEN) + is_abstract)
        .with("Library/TLibrary.trait.st", shared);
    let project = load(project);
    std::fs::remove_dir_all(project.root.join("Library")).unwrap();
    let finished = check(&project, &[]);
    assert_eq!(
        finished.assert_code(0).unobserved(""),
        ["ATest>>#testRotten", "ATest>>#testShared"]
    );
}

#[test]
fn a_test_that_another_replaces_during_the_run_is_not_accused() {
    let project = with_methods(
        "testA\n\t| name |\n\tname := #testB.\n\tATest addSelectorSilently: name \
         withMethod: (ATest compiler compile: 'testB self assert: 1 < 2').\n\tself assert: 1 < 2\n\n\
         testB\n\tself assert: 1 < 2",
    );
    let finished = check(&project, &[]);
    assert_eq!(findings(finished.assert_code(1)), [ONE_UNWATCHED]);
    assert_eq!(finished.unobserved(""), ["ATest>>#testB"]);
}

#[test]
fn tests_that_write_to_the_image_and_its_changes_reach_only_a_copy() {
    let project = with_methods(
        "testSaves\n\t| image changes |\n\timage := Smalltalk arguments first.\n\
         \tchanges := (image allButLast: 5), 'changes'.\n\
         \tself assert: (File name: changes) contents equals: 'log'.\n\
         \t{ image. changes } do: [ :path | (File name: path) writeStream nextPutAll: 'x'; close ]",
    )
    .with("My.changes", "log");
    let (files, image) = (project.files(), project.read(IMAGE));
    check(&project, &[]).assert_code(0);
    assert_eq!((project.read(IMAGE), project.read("My.changes")), (image, "log".to_owned()));
    assert_eq!(project.files(), files);
}
