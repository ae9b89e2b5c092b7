//! The terminal report, the JSON report, `report` and `explain`.

use serde_json::json;

use crate::support::{Project, run};
use crate::{pytest, rotten_project};

#[test]
fn the_terminal_report_of_the_shop() {
    let project = Project::sample("python-shop");
    // Without rewriting, no message holds an object's address.
    project.check(pytest("--assert=plain"));
    insta::assert_snapshot!(run(&mut project.greenrot(&["report"])).assert_code(1).stdout);
}

#[test]
fn the_json_report_keeps_its_contract() {
    let project = Project::sample("python-shop");
    let report = project.check(pytest("")).json();
    let id = "tests/test_rotten.py::test_empty_loop";
    let find = |list: &str, key: &str, value| {
        report[list].as_array().unwrap().iter().find(|it| it[key] == value).unwrap()
    };
    let finding = find("findings", "tests", json!([id]));
    let site = |line, column| json!({"path": "tests/test_rotten.py", "line": line, "column": column, "what": "assertion"});
    assert_eq!(report["schema"], 1);
    assert_eq!(finding["at"], json!({"path": "tests/test_rotten.py", "line": 18, "column": 5}));
    assert_eq!(finding["sites"], json!([site(19, 9), site(21, 13)]));
    assert_eq!(find("tests", "id", json!(id))["labels"], json!(["fully-rotten"]));
    for (test, what) in [
        ("empty_loop_in_a_helper", "assertion-in-helper"),
        ("helper_two_calls_deep_is_never_called", "helper-call"),
    ] {
        let tests = json!([format!("tests/test_rotten.py::test_{test}")]);
        assert_eq!(find("findings", "tests", tests)["sites"][0]["what"], what);
    }
    assert_eq!(run(&mut project.greenrot(&["report", "--format", "json"])).json(), report);
}

#[test]
fn a_helper_that_is_rotten_in_many_tests_is_one_finding() {
    let tests: String =
        (0..50).map(|number| format!("def test_{number}():\n    check([])\n")).collect();
    let helper = "def check(items):\n    for item in items:\n        assert item\n";
    let project = Project::empty().with("test_it.py", tests + helper);
    let finished = run(project.greenrot(&["check", "--"]).args(pytest("")));
    finished
        .assert_says("50 tests pass, but")
        .assert_says("and 47 more")
        .assert_says("greenrot: 1 error;");
}

#[test]
fn fail_on_sets_the_level_that_fails() {
    let source = "def test_it():\n    items = []\n    if items:\n        assert items[0]\n";
    let project = Project::empty().with("test_it.py", source);
    project.check(pytest("")).assert_code(0);
    for (level, code) in [("error", 0), ("warning", 1), ("note", 1), ("never", 0), ("fatal", 2)] {
        run(&mut project.greenrot(&["report", "--fail-on", level])).assert_code(code);
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let project = rotten_project();
    project.check(pytest(""));
    let is_coloured = |variables: &[&str]| {
        run(project.greenrot(&["report"]).envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_failures_message_cannot_drive_the_terminal() {
    let source = "def test_it():\n    try:\n        assert len('x') == 2, '\\x1b]0;title\\x07\\udc80'\n    except Exception:\n        pass\n";
    let project = Project::empty().with("test_it.py", source);
    project.check(pytest("--assert=plain"));
    let finished = run(project.greenrot(&["report"]).env("CLICOLOR_FORCE", "1"));
    finished.assert_says("]0;title");
    assert!(!finished.stdout.contains("\x1b]") && !finished.stdout.contains('\x07'));
}

#[test]
fn explain_takes_a_kind_or_a_reason() {
    let explain = |arguments: &[&str]| run(Project::empty().greenrot(&["explain"]).args(arguments));
    let list = explain(&[]).stdout;
    assert_eq!(list.lines().count(), 10);
    for kind in list.lines().filter_map(|line| line.split(' ').next()) {
        explain(&[kind]).assert_code(0).assert_says(&format!("# {kind}\n"));
    }
    explain(&["empty-loop"]).assert_says("# fully-rotten");
    explain(&["rotten"]).assert_code(2).assert_says("the kinds are fully-rotten,");
}
