//! Files that release 0.1.0 wrote. Every later release must read them, so they are never rewritten.

use serde_json::Value;

use crate::suites::{check, report_json, rows, sample};
use crate::support::Project;

fn with_samples(names: &[&str]) -> Project {
    let copy =
        |project: Project, name: &&str| project.with(name, std::fs::read(sample(name)).unwrap());
    names.iter().fold(Project::empty(), copy)
}

#[test]
fn a_run_of_format_1_keeps_its_findings_and_their_fingerprints() {
    let finished = report_json(&with_samples(&["run-1.json"]), &["run-1.json"]);
    let fields = ["/at/path", "/at/line", "/reason", "/level", "/fingerprint"];
    let expected = std::fs::read_to_string(sample("run-1.findings.txt")).unwrap();
    assert_eq!(
        rows(finished.assert_code(1), "findings", &fields),
        expected.lines().collect::<Vec<_>>()
    );
}

#[test]
fn a_configuration_and_a_baseline_of_format_1_still_apply() {
    let project = with_samples(&["run-1.json", "baseline-1.jsonl"])
        .with("greenrot.toml", std::fs::read(sample("greenrot-1.toml")).unwrap());
    let finished = report_json(&project, &["run-1.json", "--fail-on", "note"]);
    let accepted = rows(finished.assert_code(0), "accepted", &["/finding/kind", "/finding/level"]);
    assert!(accepted.contains(&"fully-rotten error".to_owned()), "{accepted:?}");
    assert!(!accepted.contains(&"context-dependent warning".to_owned()), "{accepted:?}");
    assert_eq!(finished.json()["notices"], serde_json::json!([]));
}

#[test]
fn a_model_and_a_trace_of_format_1_are_still_judged() {
    let project = with_samples(&["model-1.json", "trace-1.jsonl"]).with_sample("adopt-shell");
    let runner = ["sh", "-c", "cp trace-1.jsonl \"$GREENROT_TRACE_FOLDER\""].map(String::from);
    let finished = check(&project, &["--model", "model-1.json"], &runner);
    assert_eq!(
        rows(finished.assert_code(1), "tests", &["/id", "/outcome"]),
        ["test_disks skipped", "test_logs passed"]
    );
    let expected =
        [".:1 not-observed unwatched-file error", "files.sh:3 fully-rotten empty-loop error"];
    assert_eq!(finished.findings(), expected.map(String::from).into());
    assert_eq!(finished.json()["partial"], true);
}

/// Objects may have gained fields. Nothing else differs.
fn assert_holds(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(_), Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(name, it)| assert_holds(&new[name], it, &format!("{path}/{name}")));
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old, path));
        }
        _ => assert_eq!(new, old, "at {path}"),
    }
}

#[test]
fn the_json_report_still_holds_all_that_format_1_did() {
    let mut old: Value =
        serde_json::from_slice(&std::fs::read(sample("report-1.json")).unwrap()).unwrap();
    // `--wake` leaves a handler that the run cannot show to be wrong.
    let findings = old["findings"].as_array_mut().unwrap();
    findings.iter_mut().find(|it| it["reason"] == "no-exception").unwrap()["fix"] = Value::Null;
    assert_holds(&report_json(&with_samples(&["run-1.json"]), &["run-1.json"]).json(), &old, "");
}
