//! Formats, baselines and `allow` comments, which `mutate` shares with `check`.

use crate::support::python::pytest;
use crate::support::{Project, repository, run};
use crate::{mutate_with_pytest, small_project, verdicts};

#[test]
fn every_format_shows_the_finding_with_its_nearest_test_first() {
    let broad = "import shop\n\ndef test_all():\n    shop.double(1)\n    shop.note(1)\n";
    let project = small_project().with("test_everything.py", broad);
    mutate_with_pytest(&project, &["--fail-on", "warning"]).assert_code(1);
    let report = |format| run(&mut project.greenrot(&["report", "--mutate", "--format", format]));
    for format in ["json", "html", "markdown", "sarif", "github", "gitlab", "junit"] {
        let text = report(format).assert_code(0).stdout.clone();
        assert!(
            text.contains("2 tests run this function") && text.contains("if its body is just"),
            "{format}: {text}"
        );
    }
    insta::assert_snapshot!(report("terminal").stdout);
}

#[test]
fn check_and_mutate_share_a_baseline_and_each_keeps_the_others_lines() {
    let project = small_project()
        .with("test_rotten.py", "def test_it():\n    for it in range(0):\n        assert it\n");
    let check = |option| {
        run(project
            .greenrot(&["check", "--format", "json", option, "known.jsonl", "--"])
            .args(pytest("-q")))
    };
    mutate_with_pytest(&project, &["--write-baseline", "known.jsonl"]).assert_code(0);
    assert_eq!(check("--write-baseline").json()["notices"], serde_json::json!([]));

    project.write(
        "test_more.py",
        "import shop\n\ndef test_it():\n    shop.note(7)\n    assert 7 in shop.NOTES\n",
    );
    let report =
        mutate_with_pytest(&project, &["--baseline", "known.jsonl", "--fail-on", "warning"])
            .assert_code(0)
            .json();
    assert_eq!(report["accepted"].as_array().unwrap().len(), 1);
    let notices: Vec<_> =
        report["notices"].as_array().unwrap().iter().map(|it| &it["message"]).collect();
    assert_eq!(notices, ["the pseudo-tested finding at `note` in note is gone"]);
}

#[test]
fn a_comment_allows_a_function_and_is_unused_on_one_that_is_tested() {
    let project = small_project();
    let allow = |code: String, head: &str| {
        code.replace(head, &format!("{head}  # greenrot: allow(pseudo-tested) a log"))
    };
    project
        .write("shop.py", allow(allow(project.read("shop.py"), "def note(n):"), "def double(n):"));
    let finished = mutate_with_pytest(&project, &[]);
    assert_eq!(finished.places_of(&["pseudo-tested"]), ["shop.py:12"]);
    let report = finished.json();
    assert_eq!(
        (&report["accepted"][0]["why"], &report["notices"][0]["line"]),
        (&"a log".into(), &4.into())
    );
}

#[test]
fn a_saved_run_of_version_2_opens_and_does_not_merge_with_a_check() {
    let samples = repository().join("tests/samples");
    let report = |names: &[&str]| {
        run(Project::empty()
            .greenrot(&["report", "--format", "json"])
            .args(names.iter().map(|it| samples.join(it))))
    };
    assert_eq!(
        verdicts(&report(&["run-2.json"])),
        ["double tested", "note pseudo-tested", "warn pseudo-tested"]
    );
    report(&["run-1.json", "run-2.json"])
        .assert_code(2)
        .assert_says("one is from `check` and one from `mutate`");
}
