//! `--write-baseline` and `--baseline`

use crate::suites::{ROTTEN_TEST, check, junit, pytest, report, report_json, rows};
use crate::support::{Finished, Project, run};

const FILE: &str = "baseline.jsonl";

fn write(project: &Project, command: &[String]) -> String {
    check(project, &["--write-baseline", FILE], command).assert_code(0);
    project.read(FILE)
}

fn against(project: &Project, command: &[String]) -> Finished {
    check(project, &["--baseline", FILE, "--fail-on", "note"], command)
}

fn notices(finished: &Finished) -> Vec<String> {
    rows(finished, "notices", &["/kind", "/path", "/message"])
}

#[test]
fn exactly_the_new_rotten_test_fails_though_it_is_a_copy_of_an_old_one() {
    let project = Project::sample("python-shop").with("tests/test_more.py", ROTTEN_TEST);
    write(&project, &pytest());
    let copy = ROTTEN_TEST.replace("test_old", "test_new");
    project.write("tests/test_more.py", format!("{copy}\n\n{ROTTEN_TEST}"));
    let finished = against(&project, &pytest());
    assert_eq!(
        rows(finished.assert_code(1), "findings", &["/tests"]),
        [r#"["tests/test_more.py::test_new"]"#]
    );
    assert_eq!(notices(&finished), [""; 0]);
    let shown = report(&project, &["--baseline", FILE]);
    shown.assert_says("greenrot: 1 error;").assert_says("findings in the baseline");
}

#[test]
fn python_entries_survive_moved_lines_and_reformatting() {
    let before = "def test_a():\n  for a,b in dict(x='A',y=0XF).get('z',[]): assert a\n\n\
                  def test_b():\n  if len('a')>1 and True:\n    assert 1==2\n";
    let after = "'''Moved, swapped and reformatted.'''\r\n\r\n\r\ndef test_b():\r\n    if (\r\n        len(\"a\") > 1  # never\r\n\
                 and True\r\n    ):\r\n        assert 1 == 2\r\n\r\n\r\ndef test_a():\r\n    for a, b in dict(\r\n\
                 x=\"A\",\r\n        y=0xF,\r\n    ).get(\"z\", []):\r\n        assert a\r\n";
    let project = Project::empty().with("test_a.py", before);
    let written = write(&project, &pytest());
    let fingerprints = || {
        let mut fingerprints = rows(&report_json(&project, &[]), "findings", &["/fingerprint"]);
        fingerprints.sort();
        fingerprints
    };
    let old = fingerprints();
    project.write("test_a.py", after);
    assert_eq!(notices(against(&project, &pytest()).assert_code(0)), [""; 0]);
    assert_eq!((old.len(), fingerprints()), (2, old));
    report(&project, &["--write-baseline", FILE]).assert_code(0);
    assert_eq!(project.read(FILE), written, "a diff would show lines that did not change");
}

#[test]
fn java_entries_survive_moved_lines_and_reformatting() {
    let project = Project::sample("adopt-matrix");
    let classes = ["matrix.FirstTest", "matrix.SecondTest"];
    assert!(write(&project, &junit(&project, 17, &classes)).contains("Checks.java"));
    for path in project.files().iter().filter(|path| path.ends_with(".java")) {
        let text = project.read(path).replace(" {\n", "\n{\n\n").replace(" : ", "\n/* each */ :");
        project.write(path, text.replace(").equals(", ")\n\t.equals( ").replace("    ", "\t"));
    }
    let finished = against(&project, &junit(&project, 17, &classes));
    assert_eq!(notices(finished.assert_code(0)), [""; 0]);
}

#[test]
fn a_second_like_cause_in_one_test_is_new() {
    let project = Project::empty().with("test_a.py", ROTTEN_TEST);
    write(&project, &pytest());
    project
        .write("test_a.py", format!("{ROTTEN_TEST}    for item in []:\n        assert not item\n"));
    assert_eq!(rows(against(&project, &pytest()).assert_code(1), "findings", &["/at/line"]), ["4"]);
}

#[test]
fn a_new_test_that_relies_on_an_old_rotten_helper_is_new() {
    let old = "def check(items):\n    for item in items:\n        assert item\n\ndef test_old():\n    check([])\n";
    let project = Project::empty().with("test_a.py", old);
    write(&project, &pytest());
    project.write("test_a.py", format!("{old}\ndef test_new():\n    check([])\n"));
    let finished = against(&project, &pytest());
    assert_eq!(
        rows(finished.assert_code(1), "findings", &["/tests"]),
        [r#"["test_a.py::test_new"]"#]
    );
    assert_eq!(rows(&finished, "accepted", &["/finding/tests"]), [r#"["test_a.py::test_old"]"#]);
}

#[test]
fn stale_entries_are_reported_and_dropped_but_not_those_that_did_not_run() {
    let project = Project::empty();
    for name in ["mended", "deleted", "skipped", "left_out"] {
        project.write(&format!("test_{name}.py"), ROTTEN_TEST);
    }
    let written = write(&project, &pytest());
    project.write("test_mended.py", ROTTEN_TEST.replace("[]", "[1]"));
    project.write("test_skipped.py", format!("import pytest\n@pytest.mark.skip\n{ROTTEN_TEST}"));
    std::fs::remove_file(project.root.join("test_deleted.py")).unwrap();
    let shard = [pytest(), vec!["test_mended.py".into(), "test_skipped.py".into()]].concat();
    let gone = |name| {
        format!(
            "stale-baseline test_{name}.py the fully-rotten finding at `for item in []` in test_old is gone"
        )
    };
    assert_eq!(
        notices(against(&project, &shard).assert_code(0)),
        [gone("deleted"), gone("mended")]
    );
    report(&project, &["--baseline", FILE]).assert_says("warning[stale-baseline]: test_mended.py");

    report(&project, &["--write-baseline", FILE]).assert_code(0);
    let kept = written.lines().filter(|line| !line.contains("mended") && !line.contains("deleted"));
    assert_eq!(project.read(FILE).lines().collect::<Vec<_>>(), kept.collect::<Vec<_>>());
}

#[test]
fn a_bad_baseline_stops_the_check_before_any_test_runs() {
    let project = Project::empty().with("test_a.py", "open('ran', 'w')\n");
    let header = "{\"greenrot-baseline\":1}\n";
    let faults = [
        (
            "{\"greenrot-baseline\":2}\n{\"new\":1}".to_owned(),
            "it has format 2, and this greenrot reads up to 1",
        ),
        (format!("{header}{{\"path\":\"a"), "the file is cut off"),
        (format!("{header}{{\"path\":\"a\"}}"), "line 2: missing field `kind`"),
        (format!("{header}<<<<<<< ours\n=======\n>>>>>>> theirs\n"), "line 2 is a merge conflict"),
        (format!("[{header}]"), "each line must be one JSON object"),
        (header.replace('1', "null"), "line 1: invalid type: null"),
        ("{}".to_owned(), "it is not a baseline"),
    ];
    against(&project, &pytest())
        .assert_code(2)
        .assert_says("there is no baseline `baseline.jsonl`");
    for (content, fault) in faults {
        project.write(FILE, content);
        against(&project, &pytest()).assert_code(2).assert_says(fault);
    }
    let mistyped = run(&mut project.greenrot(&["check", "--write-baseline", "test_a.py"]));
    mistyped.assert_code(2).assert_says("will not overwrite `test_a.py`");
    assert_eq!(project.files(), [FILE, "test_a.py"]);
}

#[test]
fn a_baseline_works_as_windows_saves_it_and_writing_settles_a_conflict() {
    let project = Project::empty().with("test_a.py", ROTTEN_TEST);
    let written = write(&project, &pytest());
    let marked = format!("\u{feff}{}", written.replace('\n', "\r\n"));
    project.write(FILE, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    report(&project, &["--baseline", FILE]).assert_code(0);

    let (header, line) = written.split_once('\n').unwrap();
    project.write(FILE, format!("{header}\n<<<<<<< ours\n{line}=======\n{line}>>>>>>> theirs\n"));
    report(&project, &["--write-baseline", FILE]).assert_code(0);
    assert_eq!(project.read(FILE), written);
}
