//! `greenrot.toml` and `[tool.greenrot]`

use crate::suites::{ROTTEN_TEST, check, junit, pytest, report, report_json, rows};
use crate::support::{Project, run};

const CUSTOM: &str =
    "from shop import verify\n\ndef test_custom():\n    for item in []:\n        verify(item)\n";

#[test]
fn every_key_works_from_either_file_as_windows_saves_it() {
    let command = serde_json::to_string(&[pytest(), vec!["specs".into()]].concat()).unwrap();
    let keys = format!(
        "# Café\ncommand = {command}\ntest_roots = ['.\\specs\\']\nexclude = ['legacy']\n\
         assertions = ['shop.verify']\nfail-on = 'warning'\nlevels.empty-loop = 'warning'\n"
    );
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows(&keys).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pyproject = windows(&format!("[tool.greenrot]\n{keys}")).into_bytes();
    for (name, content) in [("greenrot.toml", utf16), ("pyproject.toml", pyproject)] {
        let project = Project::empty()
            .with(name, content)
            .with("shop.py", "def verify(item):\n    assert item\n")
            .with("specs/test_custom.py", CUSTOM)
            .with(
                "specs/shared.py",
                "def each(items):\n    for item in items:\n        assert item\n",
            )
            .with(
                "specs/test_shared.py",
                "from shared import each\n\ndef test_it():\n    each([])\n",
            )
            .with("specs/legacy/test_legacy.py", ROTTEN_TEST);
        let finished = run(&mut project.greenrot(&["check", "--format", "json"]));
        assert_eq!(
            rows(finished.assert_code(1), "findings", &["/at/path", "/reason"]),
            ["specs/shared.py empty-loop", "specs/test_custom.py empty-loop"]
        );
        assert_eq!(rows(&finished, "findings", &["/level"])[1], "warning");
    }
}

#[test]
fn java_honours_excludes_and_more_assertion_names() {
    let test = |name: &str| {
        format!(
            "public class {name} {{ @org.junit.Test public void loops() {{\n\
             for (String item : new String[0]) java.util.Objects.requireNonNull(item);\n}} }}"
        )
    };
    let project = Project::empty()
        .with("greenrot.toml", "assertions = ['requireNonNull']\nexclude = ['Old*.java']")
        .with("src/test/java/NewTest.java", test("NewTest"))
        .with("src/test/java/OldTest.java", test("OldTest"));
    let finished = check(&project, &[], &junit(&project, 17, &["NewTest", "OldTest"]));
    assert_eq!(
        rows(finished.assert_code(1), "findings", &["/tests/0", "/reason"]),
        ["NewTest#loops empty-loop"]
    );
}

#[test]
fn levels_leave_excused_findings_alone_and_travel_with_a_saved_run() {
    let levels =
        "[levels]\ncontext-dependent = 'error'\nfully-rotten = 'off'\nno-assertion = 'warning'\n";
    let project = Project::sample("python-shop");
    let plain = check(&project, &[], &pytest()).findings();
    let adjust = |row: &String| match row {
        _ if row.contains(" fully-rotten ") => None,
        _ if row.contains(" context-dependent ") => Some(row.replace(" warning", " error")),
        _ if row.contains(" no-assertion ") => Some(row.replace(" note", " warning")),
        _ => Some(row.clone()),
    };
    project.write("greenrot.toml", levels);
    let elsewhere = Project::empty();
    let saved = elsewhere.root.join("run.json");
    let configured = report_json(&project, &["--save", saved.to_str().unwrap()]).findings();
    assert_eq!(configured, plain.iter().filter_map(adjust).collect());
    assert!(
        configured.iter().any(|row| row.contains(" context-dependent ") && row.ends_with("note"))
    );
    assert_eq!(report_json(&elsewhere, &["run.json"]).findings(), configured);
}

#[test]
fn the_configured_baseline_applies_until_it_is_waived() {
    let project = Project::empty()
        .with("test_a.py", ROTTEN_TEST)
        .with("greenrot.toml", "baseline = 'known.jsonl'");
    let written = check(&project, &["--write-baseline", "known.jsonl"], &pytest());
    written.assert_code(0).assert_says("wrote 1 line to `known.jsonl`; commit it\n");
    let from_outside = run(Project::empty().greenrot(&["report"]).arg(&project.root));
    from_outside.assert_code(0).assert_says("no new findings");
    report(&project, &["--no-baseline"]).assert_code(1);
}

#[test]
fn a_mistake_stops_the_check_and_a_hidden_table_is_pointed_out() {
    let project = Project::empty().with("test_a.py", ROTTEN_TEST);
    project.write("pyproject.toml", "[project]\nname = 'x'\n\n[tool.greenrot]\nasertions = []\n");
    let message = "pyproject.toml:5: unknown key `asertions`; did you mean `assertions`?";
    check(&project, &[], &pytest()).assert_code(2).assert_says(message);
    project.write("greenrot.toml", "test-roots = ['tset']");
    check(&project, &[], &pytest())
        .assert_code(2)
        .assert_says("the test root `tset` does not exist");
    project.write("greenrot.toml", "");
    check(&project, &[], &pytest()).assert_code(1).assert_says("[tool.greenrot] is ignored");
}
