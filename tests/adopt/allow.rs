//! `greenrot: allow(KIND) why`

use crate::suites::{check, junit, pytest, report, rows};
use crate::support::{Project, repository, run, tool};

#[test]
fn python_comments_allow_what_they_stand_at_and_nothing_else() {
    let project = Project::sample("adopt-allow");
    let finished = check(&project, &[], &pytest());
    project.assert_scores(finished.assert_code(1));
    let whys = [
        "on the cause",
        "on the line above",
        "on the only site",
        "on the test",
        "after a wrapped line",
        "inside",
        "",
        "on the class",
    ];
    assert_eq!(rows(&finished, "accepted", &["/why"]), whys);
    assert_eq!(
        rows(&finished, "findings", &["/tests"]).last().unwrap(),
        r#"["test_allow.py::test_plain_caller"]"#
    );

    let line_of = |words: &str| {
        project.read("test_allow.py").lines().position(|it| it.contains(words)).unwrap() + 1
    };
    let notices = [
        format!(
            "invalid-allow {} this comment gives no reason; say why after the bracket",
            line_of("allow(empty)")
        ),
        format!(
            "invalid-allow {} `fuly-rotten` is no kind or reason; did you mean `fully-rotten`?",
            line_of("fuly")
        ),
        format!(
            "unused-allow {} no `missed-skip` finding is here; remove it from the comment",
            line_of("another kind")
        ),
        format!(
            "unused-allow {} no `fully-rotten` finding is here; remove it from the comment",
            line_of("long mended")
        ),
    ];
    assert_eq!(rows(&finished, "notices", &["/kind", "/line", "/message"]), notices);
    report(&project, &[])
        .assert_says("warning[unused-allow]: test_allow.py:")
        .assert_says("8 findings by `allow` comments");
}

#[test]
fn java_comments_of_both_kinds_allow_and_a_string_does_not() {
    let project = Project::sample("adopt-allow");
    std::fs::remove_file(project.root.join("test_allow.py")).unwrap();
    let finished = check(&project, &[], &junit(&project, 17, &["AllowTest"]));
    assert_eq!(rows(&finished, "findings", &["/tests/0"]), ["AllowTest#inAString"]);
    assert_eq!(rows(&finished, "accepted", &["/why"]), ["a line comment", "a block comment"]);
    assert_eq!(rows(&finished, "notices", &["/kind", "/line"]), ["unused-allow 33"]);
}

#[test]
fn smalltalk_comments_allow_and_a_string_does_not() {
    let method = |name: &str, body: &str| {
        format!("\n{{ #category : #tests }}\nATest >> {name} [\n{body}\n]\n")
    };
    let rotten = "\t#() do: [ :each | self assert: each > 0 ]";
    let class = [
        "Class {\n\t#name : #ATest,\n\t#superclass : #TestCase\n}\n".to_owned(),
        method("testAbove", &format!("\t\"greenrot: allow(empty-loop) filled later\"\n\n{rotten}")),
        method("testInAString", &format!("{rotten}. '\"greenrot: allow(empty-loop) no\"' size")),
        method("testMended", "\tself assert: 2 > 1 \"greenrot: allow(fully-rotten) long mended\""),
    ];
    let project = Project::empty()
        .with("src/A-Tests/ATest.class.st", class.concat())
        .with("My.image", class.concat());
    let mut check = project.greenrot(&["check", "--format", "json", "--"]);
    check.arg(repository().join("tests/pharo/gst/pharo")).args(["My.image", "test", "A-Tests"]);
    let finished = run(check.env("GREENROT_GST", tool("gst")));
    assert_eq!(rows(finished.assert_code(1), "findings", &["/at/line"]), ["15"]);
    assert_eq!(rows(&finished, "accepted", &["/why"]), ["filled later"]);
    assert_eq!(rows(&finished, "notices", &["/kind", "/line"]), ["unused-allow 20"]);
}
