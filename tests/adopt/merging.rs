//! `report A B ...`

use std::collections::BTreeSet;

use crate::suites::{ROTTEN_TEST, check, junit, pytest, pytest_on, report, report_json, rows};
use crate::support::Project;

/// Saves two shards of each of two machines, each from a checkout of its own, into one folder.
/// The second machine's checkouts have CRLF line ends.
fn matrix(command: impl Fn(&Project, usize, usize) -> Vec<String>) -> Project {
    let artifacts = Project::empty();
    for (machine, shard) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let checkout =
            Project::named(&format!("job {machine}-{shard}")).with_sample("adopt-matrix");
        for path in checkout.files().iter().filter(|_| machine == 1) {
            checkout.write(path, checkout.read(path).replace('\n', "\r\n"));
        }
        let saved = artifacts.root.join(format!("{machine}-{shard}.json"));
        let options = ["--fail-on", "never", "--save", saved.to_str().unwrap()];
        check(&checkout, &options, &command(&checkout, machine, shard)).assert_code(0);
    }
    artifacts
}

fn assert_only_what_ran_nowhere(artifacts: &Project, ending: &str) {
    let expected = Project::sample("adopt-matrix").expected().into_iter();
    let expected: BTreeSet<_> = expected.filter(|row| row.contains(ending)).collect();
    let all = ["0-0.json", "0-1.json", "1-0.json", "1-1.json"];
    let merged = report_json(artifacts, &all);
    assert_eq!(merged.assert_code(1).findings(), expected);
    assert_eq!(
        (merged.json()["runs"].as_u64(), merged.json()["partial"].as_bool()),
        (Some(4), Some(false))
    );
    assert_eq!(merged.json()["not_observed"], serde_json::json!([]));
    let backwards = report_json(artifacts, &[all[3], all[2], all[1], all[0]]);
    assert_eq!(backwards.json()["findings"], merged.json()["findings"]);

    // Each machine alone accuses what only the other runs.
    for machine in all.chunks(2) {
        let alone = report_json(artifacts, machine).findings();
        assert!(alone.len() > expected.len() && alone.is_superset(&expected), "{alone:#?}");
    }
    // A missing shard excuses only the helper that one of its tests calls.
    let one_shard = [all[0], all[2]];
    let errors = |options: &[&str]| {
        let finished = report_json(artifacts, &[&one_shard[..], options].concat());
        assert_eq!(finished.json()["partial"], options.is_empty());
        finished.findings().iter().filter(|row| row.ends_with(" error")).count()
    };
    assert_eq!((errors(&[]), errors(&["--complete"])), (1, 2));

    report(artifacts, &[all[0], all[3], "--save", "half.json"]);
    assert_eq!(report_json(artifacts, &["half.json", all[1], all[2]]).stdout, merged.stdout);
}

#[test]
fn two_pythons_in_two_shards_each() {
    let artifacts = matrix(|_, machine, shard| {
        let file = ["tests/test_first.py", "tests/test_second.py"][shard];
        [pytest_on(["oldest", "newest"][machine]), vec![file.to_owned()]].concat()
    });
    assert_only_what_ran_nowhere(&artifacts, ".py:");
}

#[test]
fn two_jdks_in_two_shards_each() {
    let artifacts = matrix(|checkout, machine, shard| {
        junit(checkout, [8, 25][machine], &[["matrix.FirstTest", "matrix.SecondTest"][shard]])
    });
    assert_only_what_ran_nowhere(&artifacts, ".java:");
}

fn save(project: &Project, name: &str) {
    check(project, &["--save", name], &pytest());
}

#[test]
fn runs_of_different_sources_are_refused_by_file_name() {
    let project = Project::empty().with("test_a.py", ROTTEN_TEST).with("test_b.py", ROTTEN_TEST);
    save(&project, "old.json");
    project.write("test_b.py", format!("\n{ROTTEN_TEST}"));
    save(&project, "new.json");
    let refused = report(&project, &["old.json", "new.json"]);
    refused.assert_code(2).assert_says("test_b.py differs between `old.json` and `new.json`");
    assert!(!refused.stderr.contains("test_a.py"), "{}", refused.stderr);
}

#[test]
fn runs_with_other_assertion_names_are_refused() {
    let source = "from os import getcwd\n\ndef test_it():\n    for _ in []:\n        getcwd()\n";
    let project = Project::empty().with("test_a.py", source);
    save(&project, "plain.json");
    project.write("greenrot.toml", "assertions = ['getcwd']");
    save(&project, "configured.json");
    let refused = report(&project, &["plain.json", "configured.json"]);
    refused.assert_code(2).assert_says("one configuration").assert_says("test_a.py differs");
}

#[test]
fn a_failure_anywhere_in_the_matrix_is_exit_3_and_names_its_run() {
    let project = Project::empty().with("test_a.py", ROTTEN_TEST);
    save(&project, "green.json");
    project.write("test_b.py", "def test_red():\n    assert 1 == 2\n");
    save(&project, "red.json");
    let merged = report_json(&project, &["green.json", "red.json"]);
    assert_eq!(merged.assert_code(3).json()["command_failure"], "exited with status 1 in red.json");
    assert_eq!(rows(&merged, "findings", &["/tests/0"]), ["test_a.py::test_old"]);
}

#[test]
fn a_bad_run_is_named_with_its_fault() {
    let project = Project::empty().with("test_a.py", ROTTEN_TEST);
    save(&project, "good.json");
    let good = project.read("good.json");
    let faults = [
        (good[..good.len() / 2].to_owned(), "the file is cut off"),
        (String::new(), "the file is empty"),
        (
            r#"{"greenrot-run":3,"origin":[],"suite":{}}"#.to_owned(),
            "it has format 3, and this greenrot reads up to 2",
        ),
        (good.replace("\"greenrot-run\":1", "\"greenrot-run\":7"), "it has format 7"),
        (good.replace("\"hits\":[[0,", "\"hits\":[[9,"), "the file is damaged"),
        (good.repeat(2), "the file is damaged"),
        (report_json(&project, &[]).stdout, "it is not a run that `greenrot check --save` wrote"),
        (
            format!("{{\"greenrot-run\":1,\"x\":{}", "[".repeat(1_000_000)),
            "the file is damaged: its JSON is nested more than 10000 deep",
        ),
    ];
    for (content, fault) in faults {
        project.write("bad.json", content);
        let message = format!("cannot open the run `bad.json`: {fault}");
        report(&project, &["good.json", "bad.json"]).assert_code(2).assert_says(&message);
    }
    report(&project, &["good.json", "--output", "good.json"])
        .assert_code(2)
        .assert_says("two purposes");
    assert_eq!(project.read("good.json"), good);
}

#[test]
fn a_deeply_nested_test_can_be_read_back() {
    let levels: String = (1..=60).map(|depth| format!("{}if x:\n", " ".repeat(depth))).collect();
    let source = format!("def test_deep():\n x = 0\n{levels}{}assert x\n", " ".repeat(61));
    let project = Project::empty().with("test_a.py", source);
    let checked = check(&project, &["--save", "run.json"], &pytest());
    assert_eq!(checked.findings().len(), 1);
    assert_eq!(report_json(&project, &["run.json"]).findings(), checked.findings());
}
