//! Files that release 0.1.0 wrote. Every later release must read them, so they are never rewritten.

use crate::suites::{report_json, rows, sample};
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
