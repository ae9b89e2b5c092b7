//! Each format, read back by a parser, a schema or a browser that is not ours.

use crate::suites::{ROTTEN_TEST, check, pytest, report, script};
use crate::support::{Project, repository, tool};

const FORMATS: [&str; 8] =
    ["terminal", "json", "html", "markdown", "sarif", "github", "gitlab", "junit"];

/// Markup of every format, in a file's name, in a test's name, in source and in a message.
const MARKUP_FILE: &str = "tests/test_<b>&'%0A,é [x](y)|`.py";
const MARKUP: &str = r#"
def test_caught():
    try:
        assert len("a") == 2, "</script><img src=x onerror=alert(1)> ]]> {0} \x1b[2J\x00\uffff\n::error::x\n```\n# @here"
    except Exception:
        pass

globals()["test_<i>\n::warning::y</i> */*data*/"] = test_caught

def test_source():
    print("😀"); assert len("😀<!--")
    for x in "</script>```\"😀"[:0]:  # greenrot: allow(smoke) <u>why</u>
        assert x == "<svg onload=alert(2)>"
"#;

fn write_all(project: &Project, options: &[&str]) {
    for format in FORMATS {
        let file = format!("report.{format}");
        let to_file =
            report(project, &[options, &["--format", format, "--output", &file]].concat());
        let printed = report(project, &[options, &["--format", format]].concat());
        assert_eq!((printed.code, printed.stdout), (to_file.code, project.read(&file)), "{format}");
    }
}

fn read_back(project: &Project, prefix: &str) {
    let (ours, sarif) =
        (repository().join("schemas/report.schema.json"), tool("adopt/sarif-2.1.0.json"));
    script(project, "read_formats.py", &[ours.to_str().unwrap(), sarif.to_str().unwrap(), prefix]);
}

fn browse(project: &Project, scenario: &str) {
    script(project, "browse.py", &[tool("adopt/chromium").to_str().unwrap(), scenario]);
}

#[test]
fn every_format_holds_the_findings_with_paths_from_the_repository_s_root() {
    let project = Project::sample("python-shop").with("tests/test_gone.py", ROTTEN_TEST);
    std::fs::create_dir(project.root.with_file_name(".git")).unwrap();
    let first =
        [pytest(), vec!["tests/test_gone.py".into(), "tests/test_toothless.py".into()]].concat();
    check(&project, &["--write-baseline", "known.jsonl"], &first).assert_code(0);
    std::fs::remove_file(project.root.join("tests/test_gone.py")).unwrap();
    check(&project, &[], &pytest()).assert_code(1);
    write_all(&project, &["--baseline", "known.jsonl"]);
    read_back(&project, "project/");
    browse(&project, "shop");
}

#[test]
fn every_format_holds_the_findings_of_mutate() {
    let project = Project::empty();
    project.set_last_run(std::fs::read(repository().join("tests/samples/run-2.json")).unwrap());
    write_all(&project, &[]);
    read_back(&project, "");
}

#[test]
fn names_and_source_stay_text_in_every_format() {
    let project = Project::named("<h1>")
        .with(MARKUP_FILE, MARKUP)
        .with("tests/test_red.py", "def test_red():\n    assert 0\n");
    let finished = check(&project, &[], &pytest());
    assert_eq!(finished.assert_code(3).findings().len(), 2, "{}", finished.stdout);
    write_all(&project, &[]);
    read_back(&project, "");
    browse(&project, "markup");
}

#[test]
fn the_pages_address_and_marks_tell_the_truth() {
    let tests = "\
def test_sound():
    assert len('a') == 1
def test_mixed():
    assert len(\"tea\") == 3
    assert (len('a') == 2, 'always')
    try:
        assert len('a') == 2, '\\x1b[31mred\\x1b[0m'
    except Exception:
        pass
    assert True
    for item in []:
        assert item
def test_slow():
    assert len('b') == 1
def test_long():
";
    let long = "    print()\n".repeat(400) + "    for item in []:\n        assert item\n";
    let big = format!("def test_big():\n    assert '{}'\n", "x".repeat(5 << 20));
    let project =
        Project::empty().with("test_a.py", [tests, &long].concat()).with("test_big.py", big);
    for (name, picked) in
        [("a.json", &["-k", "not slow"][..]), ("b.json", &["test_big.py", "test_a.py::test_sound"])]
    {
        let command = [pytest(), picked.iter().map(|it| it.to_string()).collect()].concat();
        check(&project, &["--save", name], &command).assert_code(1);
    }
    report(&project, &["a.json", "b.json", "--format", "html", "--output", "report.html"])
        .assert_code(1);
    browse(&project, "links");
}

#[test]
fn two_projects_of_one_repository_share_no_gitlab_issue() {
    let repository = Project::empty().with(".git/HEAD", "");
    let [one, other] = ["billing", "shop"].map(|folder| {
        repository.write(&format!("{folder}/test_it.py"), ROTTEN_TEST);
        let mut check = repository.greenrot(&["check", folder, "--format", "gitlab", "--"]);
        let issue = crate::support::run(check.args(pytest())).json()[0].clone();
        assert_eq!(issue["location"]["path"], format!("{folder}/test_it.py"));
        issue["fingerprint"].as_str().unwrap().to_owned()
    });
    assert_ne!(one, other);
}

#[test]
fn a_clean_run_is_valid_in_every_format() {
    let project = Project::empty().with("test_a.py", "def test_a():\n    assert len('a') == 1\n");
    check(&project, &[], &pytest()).assert_code(0);
    write_all(&project, &[]);
    read_back(&project, "");
    browse(&project, "clean");
}

#[test]
fn the_page_takes_5000_findings_and_markdown_still_fits_a_comment() {
    let project = Project::empty();
    for file in 0..50 {
        let loops = "    for item in []:\n        assert item\n".repeat(10);
        let tests: String = (0..10).map(|test| format!("def test_{test}():\n{loops}\n")).collect();
        project.write(&format!("tests/test_{file:02}.py"), tests);
    }
    let mut html =
        project.greenrot(&["check", "--format", "html", "--output", "report.html", "--"]);
    crate::support::run(html.args(pytest())).assert_code(1).assert_says("5000 errors");
    browse(&project, "many");
    let markdown = report(&project, &["--format", "markdown"]);
    assert!(
        markdown.assert_says("more findings: `--format html` shows them all").stdout.len() < 65_536
    );
}

#[test]
fn completions_are_scripts_that_know_the_options() {
    let project = Project::empty();
    for shell in ["zsh", "fish", "powershell", "elvish", "bash"] {
        let script = crate::support::run(&mut project.greenrot(&["completions", shell]));
        project.write("completions", &script.assert_code(0).assert_says("write-baseline").stdout);
    }
    let complete = "source ./completions; COMP_WORDS=(greenrot report --format sa) COMP_CWORD=3; \
                    _greenrot greenrot sa --format; echo \"${COMPREPLY[@]}\"";
    assert_eq!(
        crate::support::run(project.command("bash").args(["-c", complete])).stdout,
        "sarif\n"
    );
}
