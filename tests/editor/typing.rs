//! The findings of `lint`, as a file is typed.

use serde_json::json;

use crate::neovim::Neovim;
use crate::support::{Project, run};
use crate::{TESTS, TUPLE, at, project_with};

#[test]
fn findings_come_and_go_without_a_save() {
    let project = project_with(TESTS);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&[&at(6, TUPLE)]);
    neovim.replace(6..7, &["    assert len('') == 1, 'why'"]);
    neovim.assert_shows(&[]);
    neovim.replace(5..6, &["def test_loop():"]);
    neovim.assert_shows(&["1 never-run ERROR test_loop"]);
    assert_eq!(project.read("test_a.py"), TESTS);

    neovim.command("hide edit tests/test_unsaved.py");
    neovim.replace(1..2, &["def test_new():", "    assert (len('') == 1, 'why')"]);
    neovim.assert_comes_to_show(&[&at(2, TUPLE)]);
}

#[test]
fn columns_are_right_after_any_characters_and_in_any_encoding() {
    let text = "def test_é():\r\n    label = 'é😀漢'; assert (label, '😀')  # 😀\r\n";
    let latin = b"# coding: latin-1\ndef test_a():\n    label = '\xe9'; assert (label, '\xe9')\n";
    let project = project_with(&format!("\u{feff}{text}")).with("test_b.py", latin);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&["2 cannot-fail ERROR assert (label, '😀')"]);
    assert!(neovim.ask(json!(["hover", "assert"])).starts_with("# cannot-fail"));
    assert_eq!(neovim.ask(json!(["hover", "漢"])), "");
    neovim.step(json!(["apply", "assert", "not a tuple"]));
    neovim.command("write");
    assert_eq!(
        project.read("test_a.py"),
        format!("\u{feff}{}", text.replace("(label, '😀')", "label, '😀'"))
    );

    neovim.command("edit test_b.py");
    neovim.assert_shows(&["3 cannot-fail ERROR assert (label, 'é')"]);
}

#[test]
fn a_file_that_does_not_parse_keeps_the_findings_of_its_other_tests() {
    let project = project_with(TESTS);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&[&at(6, TUPLE)]);
    neovim.replace(1..1, &["def test_half(", ""]);
    neovim.assert_shows(&[&at(8, TUPLE)]);
    assert_eq!(neovim.step(json!(["actions", "assert (len"])), json!([]));
    neovim.replace(8..9, &["    assert (len('"]);
    neovim.assert_shows(&[]);
    neovim.replace(1..9, &TESTS.lines().collect::<Vec<_>>());
    neovim.assert_shows(&[&at(6, TUPLE)]);
}

#[test]
fn each_language_is_served() {
    let java = "import org.junit.jupiter.api.Test;\nimport static org.assertj.core.api.Assertions.*;\nclass ATest {\n  @Test void it() { String é = \"😀\"; assertThat(é); }\n}\n";
    let pharo = "Class {\n\t#name : #ATest,\n\t#superclass : #TestCase\n}\n\n{ #category : #tests }\nATest >> testIt [\n\t'é😀' size. Cart new total = 3\n]\n";
    let project = Project::empty()
        .with("greenrot.toml", "")
        .with("src/test/java/ATest.java", java)
        .with(
            "a.test.ts",
            "it('😀', () => { const total: number = sum(); expect(total).toBe; });\n",
        )
        .with("src/A-Tests/ATest.class.st", pharo);
    let mut neovim = Neovim::open(&project, "src/test/java/ATest.java");
    neovim.assert_shows(&["4 cannot-fail ERROR assertThat(é)"]);
    neovim.command("edit a.test.ts");
    neovim.assert_shows(&["1 cannot-fail ERROR expect(total).toBe"]);
    neovim.command("edit src/A-Tests/ATest.class.st");
    neovim.assert_shows(&["8 cannot-fail WARN Cart new total = 3"]);
}

#[test]
fn the_rest_of_the_project_has_the_last_word() {
    let tests = "def test_a():\n    assert len('a')\ndef tets_shared():\n    assert len('a')\ndef check(x):\n    assert (x, 'why')\n";
    let user = "from test_a import check, tets_shared\ndef test_b():\n    check(tets_shared())\n";
    let project = project_with(tests).with("test_b.py", user);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&["6 cannot-fail ERROR assert (x, 'why')"]);
    neovim.replace(1..1, &["import os"]);
    neovim.assert_shows(&["7 cannot-fail ERROR assert (x, 'why')"]);
}

#[test]
fn the_configuration_applies_and_a_fault_in_it_is_named() {
    let project = project_with(TESTS).with("greenrot.toml", "[levels]\nalways-true = 'warning'\n");
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&[&at(6, &TUPLE.replace("ERROR", "WARN"))]);
    project.write("greenrot.toml", "levls = 1\n");
    assert!(neovim.ask(json!(["message"])).contains("levls"));
    project.write("greenrot.toml", "");
    run(&mut project.greenrot(&["lint", "--write-baseline", "known.jsonl"])).assert_code(0);
    project.write("greenrot.toml", "baseline = 'known.jsonl'\n");
    neovim.assert_comes_to_show(&[]);
}
