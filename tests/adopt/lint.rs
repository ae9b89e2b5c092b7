//! `greenrot lint`. Each language's suite also compares it with `check`, on all of its samples.

use std::path::Path;

use crate::suites::pytest;
use crate::support::{Finished, Project, repository, run, tool};

const BROKEN: &str = "def test_total():\n    assert (total() == 4, 'why')\n";
const FINDING: &str = "cannot-fail always-true error";

fn broken_project() -> Project {
    Project::empty().with("tests/test_a.py", BROKEN).with("shop.py", "def total():\n    return 4\n")
}

fn lint(project: &Project, arguments: &str) -> Finished {
    run(project.greenrot(&["lint"]).args(arguments.split_whitespace()).env("PATH", ""))
}

#[test]
fn it_needs_no_tools_and_keeps_no_run() {
    let project = broken_project();
    lint(&project, "")
        .assert_code(1)
        .assert_says("this assertion cannot fail")
        .assert_says("1 file of test code read, and no test run");
    lint(&project, "--fail-on never").assert_code(0);
    lint(&project, "--save run.json").assert_code(2).assert_says("no run to save");
    assert!(!project.state("").exists());
    let report = project.lint(&[]).json();
    assert_eq!(
        (&report["tests"], &report["linted"]),
        (&serde_json::json!([]), &serde_json::json!(["tests/test_a.py"]))
    );
}

#[test]
fn it_finds_what_the_source_proves_in_each_language() {
    for (sample, expected) in [
        (
            "python-shop",
            ["cannot-fail always-true", "never-run shadowed", "missed-fail constant-false"],
        ),
        (
            "java",
            ["cannot-fail unfinished", "never-run not-collected", "missed-fail constant-false"],
        ),
        (
            "javascript-expect",
            ["cannot-fail unfinished", "never-run focused", "cannot-fail dropped-result"],
        ),
        (
            "pharo-idioms",
            ["cannot-fail constant", "never-run shadowed", "missed-fail constant-false"],
        ),
    ] {
        let found = Project::sample(sample).lint(&[]).findings();
        assert!(
            expected.iter().all(|it| found.iter().any(|row| row.contains(it))),
            "{sample}: {found:#?}"
        );
    }
}

#[test]
fn a_check_that_a_passing_run_need_not_reach_is_left_to_check() {
    let tests = "\
import pytest, unittest
@pytest.fixture
def server():
    pytest.skip('none')
def test_in_a_loop():
    for item in list():
        assert (item, 'why')
def test_after_a_return():
    if len(''):
        return
    assert (1, 'why')
def test_after_a_raise():
    with pytest.raises(KeyError):
        {}[1]
        assert (1, 'why')
@pytest.mark.skipif(True, reason='none')
def test_skipped():
    assert (1, 'why')
def test_skipped_by_a_fixture(server):
    assert (1, 'why')
class Skipping(unittest.TestCase):
    def setUp(self):
        self.skipTest('none')
class Inheriting(Skipping):
    def test_skipped_by_set_up(self):
        assert (1, 'why')
def test_in_a_sure_loop():
    for item in [1, 2]:
        assert (item, 'why')
def test_dead():
    return
    assert len('')
if not len('a'):
    def test_elsewhere():
        assert (1, 'why')
class Quiet:
    def __enter__(self): pass
    def __exit__(self, *error): return True
def test_in_a_manager_that_swallows():
    with Quiet():
        {}[1]
        assert (1, 'why')
def test_before_a_finally_that_returns():
    try:
        {}[1]
        assert (1, 'why')
    finally:
        return
";
    let project = Project::empty()
        .with("test_a.py", tests)
        .with("conftest.py", "collect_ignore = ['test_ignored.py']\n")
        .with("test_ignored.py", BROKEN)
        .with("a.test.js", "if (process.env.ONLY) it.only('one', () => expect(f()).toBe(1));\nit('two', () => expect(f()).toBe(1));\n");
    let found = Vec::from_iter(project.lint(&[]).findings());
    assert_eq!(
        found,
        [format!("test_a.py:29 {FINDING}"), "test_a.py:32 missed-skip early-return warning".into()]
    );
    project.assert_lint_is_within(&project.check(pytest()));
}

#[test]
fn paths_choose_what_is_reported_and_not_what_is_read() {
    let project = broken_project()
        .with("pyproject.toml", "")
        .with("tests/checks.py", "def check(x):\n    assert (x, 'why')\n")
        .with("tests/test_b.py", "from checks import check\ndef test_b():\n    check(1)\n");
    assert_eq!(
        project.lint(&["tests/checks.py"]).places_of(&["cannot-fail"]),
        ["tests/checks.py:2"]
    );
    lint(&project, "tests/test_b.py shop.py").assert_code(0).assert_says("1 file of test code");
    lint(&project, "shop.py").assert_code(0).assert_says("0 files of test code");
    lint(&project, "tests/gone.py").assert_code(2).assert_says("cannot open `tests/gone.py`");
    let from_below =
        run(project.greenrot(&["lint", "test_a.py"]).current_dir(project.root.join("tests")));
    from_below
        .assert_code(1)
        .assert_says("--> tests/test_a.py:2:5")
        .assert_says("paths are relative to");
}

#[test]
fn a_few_files_of_a_large_project_have_the_findings_that_they_have_in_the_whole() {
    let project = Project::empty()
        .with("shop.py", "")
        .with("tests/a/utils.py", "def check(x):\n    assert (x, 'why')\n")
        .with("tests/b/test_user.py", "from tests.a.utils import check\ndef test_it():\n    check(1)\n")
        .with("tests/b/conftest.py", "import pytest\n@pytest.fixture\ndef checker():\n    def check(x):\n        assert x\n    return check\n")
        .with("tests/b/test_dead.py", "def test_it(checker):\n    return\n    checker(1)\n")
        .with("tests/b/test_alone.py", "def test_it():\n    total = 1 + 1\n    assert total == 2\n");
    for number in 0..60 {
        project.write(&format!("tests/c{number}/utils.py"), "");
    }
    let whole = project.lint(&[]).findings();
    assert_eq!(whole.len(), 3, "{whole:?}");
    for row in whole {
        assert_eq!(
            Vec::from_iter(project.lint(&[row.split(':').next().unwrap()]).findings()),
            [row]
        );
    }
    lint(&project, "tests/b/test_user.py").assert_code(0).assert_says("1 file of test code");
}

#[test]
fn code_in_another_language_hides_no_finding() {
    let python = ("tests/test_cart.py", "import cart\ndef test_saving():\n    cart.save()\n");
    let helper = "const assert = require('assert');\nfunction save() { assert.ok(cart()); }\nit('saves', () => { save(); });\n";
    let script = ("tests/cart.test.js", "\nit('saves', () => { save(); });\n");
    let fixture =
        "import pytest\n@pytest.fixture(autouse=True)\ndef tidy():\n    assert len('a')\n";
    let java = (
        "src/test/java/CartTest.java",
        "class CartTest {\n@org.junit.jupiter.api.Test void saves() { new Cart().save(); }\n}\n",
    );
    let class = "Class { #name : 'CartTest', #superclass : 'TestCase', #category : 'Cart-Tests' }\n\
        CartTest >> setUp [\n\tself assert: Cart new isEmpty\n]\n\
        CartTest >> testIt [\n\tself assert: Cart new isEmpty\n]\n";
    for ((path, test), (other, code)) in [
        (python, ("tests/cart.test.js", helper)),
        (script, ("tests/conftest.py", fixture)),
        (java, ("src/Cart-Tests/CartTest.class.st", class)),
    ] {
        let project = Project::empty().with(path, test).with(other, code);
        for paths in [path, "."] {
            let finished = lint(&project, &format!("--format json {paths}"));
            assert_eq!(finished.places_of(&["no-assertion"]), [format!("{path}:2")], "{paths}");
        }
    }
}

#[test]
fn each_project_of_a_repository_has_its_own_configuration() {
    let project = Project::empty()
        .with("one/greenrot.toml", "[levels]\nalways-true = 'off'\n")
        .with("one/test_a.py", BROKEN)
        .with("two/greenrot.toml", "")
        .with("two/test_b.py", BROKEN);
    let both = lint(&project, "one/test_a.py two/test_b.py");
    assert!(!both.assert_code(1).assert_says("test_b.py:2").stdout.contains("test_a.py"));
    lint(&project, "one two --format json")
        .assert_code(2)
        .assert_says("these paths are in 2 projects");
}

#[test]
fn it_is_never_green_without_having_looked() {
    lint(&Project::empty().with("shop.py", ""), "")
        .assert_code(2)
        .assert_says("found no test code");
    let project = Project::empty()
        .with("tests/test_a.py", "def test_a():\n    assert f()\n")
        .with("tests/bad.py", "def (");
    lint(&project, "")
        .assert_code(0)
        .assert_says("no findings in what was observed")
        .assert_says("tests/bad.py");
    project.write("tests/test_b.py", "def test_b(:\n");
    lint(&project, "")
        .assert_code(2)
        .assert_says("does not parse: line 1")
        .assert_says("could not read `tests/test_b.py`");
    project.write("greenrot.toml", "exclude = ['tests/test_b.py']");
    lint(&project, "tests/test_b.py tests/test_a.py").assert_code(0);
}

#[test]
fn it_shares_a_baseline_and_comments_with_check() {
    let tests = "\
def check(x):
    assert (x, 'why')
def test_a():
    check(len(''))
def test_b():
    for item in list():
        assert item
def test_c():  # greenrot: allow(fully-rotten) only a run shows this
    for item in list():
        assert item
";
    let project = Project::empty().with("test_a.py", tests);
    let check =
        |options: &[&str]| run(project.greenrot(&["check"]).args(options).arg("--").args(pytest()));
    check(&["--write-baseline", "known.jsonl"]).assert_code(0);
    let (known, accepted) = (project.read("known.jsonl"), lint(&project, "--baseline known.jsonl"));
    assert!(
        !accepted
            .assert_code(0)
            .assert_says("1 finding in the baseline")
            .stdout
            .contains("warning")
    );
    lint(&project, "--write-baseline known.jsonl").assert_code(0);
    assert_eq!(project.read("known.jsonl"), known);

    project.write("test_b.py", "def test_d():\n    assert (len(''), 'why')\n");
    lint(&project, "--baseline known.jsonl").assert_code(1);
    lint(&project, "--write-baseline known.jsonl").assert_code(0);
    check(&["--baseline", "known.jsonl"]).assert_code(0);
    project.edit(
        "test_a.py",
        "def test_a():",
        "def test_a():  # greenrot: allow(cannot-fail) why not",
    );
    lint(&project, "test_a.py").assert_code(0).assert_says("1 finding by `allow` comments");
}

#[test]
fn every_format_names_the_finding_and_can_be_written_again() {
    let project = broken_project();
    for format in ["terminal", "json", "html", "markdown", "sarif", "github", "gitlab", "junit"] {
        for _ in 0..2 {
            lint(&project, &format!("--format {format} --output {format}.out")).assert_code(1);
        }
        let report = project.read(&format!("{format}.out"));
        assert!(
            report.contains("this assertion cannot fail") && !report.contains("::test_total"),
            "{report}"
        );
    }
    let mut validate = project.command(tool("adopt/python/bin/check-jsonschema"));
    validate.arg("--schemafile").arg(repository().join("schemas/report.schema.json"));
    run(validate.args(["--default-filetype", "json", "json.out"])).assert_code(0);
}

#[test]
fn the_hook_stops_a_commit_under_the_real_pre_commit() {
    let hooks = std::fs::read(repository().join(".pre-commit-hooks.yaml")).unwrap();
    let origin = Project::empty().with(".pre-commit-hooks.yaml", hooks).committed();
    let manual = std::fs::read_to_string(repository().join("docs/lint.md")).unwrap();
    let recipe = manual.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let recipe = recipe.replace("URL", origin.root.to_str().unwrap()).replace("COMMIT", "main");
    let project = broken_project().with(".pre-commit-config.yaml", recipe).committed();
    let greenrot = Path::new(env!("CARGO_BIN_EXE_greenrot")).parent().unwrap();
    let with_tools = |program: &Path, arguments: &str| {
        let mut command = project.command(program);
        command
            .env("PRE_COMMIT_HOME", origin.root.join("home"))
            .env("PATH", format!("{}:/usr/bin:/bin", greenrot.display()));
        run(command.args(arguments.split(' ')))
    };
    with_tools(&tool("adopt/python/bin/pre-commit"), "install").assert_code(0);
    let commit = || {
        with_tools(
            "git".as_ref(),
            "-c user.name=greenrot -c user.email=greenrot@example.org commit -a -m next",
        )
    };
    project.edit("shop.py", "4", "2 + 2");
    commit().assert_code(0).assert_says("Passed");
    project.edit("tests/test_a.py", "4", "5");
    commit().assert_code(1).assert_says("tests/test_a.py:2:5");
}
