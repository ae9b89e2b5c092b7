//! Repairs and `allow` comments as code actions.

use serde_json::json;

use crate::neovim::Neovim;
use crate::support::run;
use crate::{LOOP, TESTS, TUPLE, at, project_with};

#[test]
fn a_finding_of_the_last_run_is_repaired_where_it_is_now() {
    let project = project_with(TESTS);
    run(&mut project.greenrot(&["check"])).assert_code(1);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.replace(1..1, &["# é😀"]);
    neovim.assert_shows(&[&at(3, LOOP), &at(7, TUPLE)]);
    let titles = neovim.step(json!(["actions", "for item"]));
    assert_eq!(titles.as_array().unwrap().len(), 3, "{titles}");
    neovim.step(json!(["apply", "for item", "(the test may then fail)"]));
    neovim.command("write");
    assert_eq!(project.check([""; 0]).assert_code(3).outcome("test_a.py::test_loop"), "failed");
}

#[test]
fn a_repair_adds_the_import_that_it_needs() {
    let tests = "def test_a():\n    try:\n        int('a')\n        assert False\n    except ValueError:\n        pass\n";
    let project = project_with(tests);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&["4 missed-fail WARN assert False"]);
    neovim.step(json!(["apply", "assert False", "use `pytest.fail`"]));
    let text = neovim.ask(json!(["text"]));
    assert!(text.starts_with("import pytest\n") && text.contains("        pytest.fail("), "{text}");
    neovim.assert_shows(&[]);
}

#[test]
fn an_allow_comment_silences_the_editor_and_check_alike() {
    let project = project_with(TESTS);
    run(&mut project.greenrot(&["check"])).assert_code(1);
    let mut neovim = Neovim::open(&project, "test_a.py");
    neovim.assert_shows(&[&at(2, LOOP), &at(6, TUPLE)]);
    for place in ["for item", "assert (len"] {
        neovim.step(json!(["apply", place, "allow this"]));
    }
    neovim.assert_shows(&[]);
    neovim.command("write");
    run(&mut project.greenrot(&["check"]))
        .assert_code(0)
        .assert_says("2 findings by `allow` comments");
    neovim.replace(1..1, &["# greenrot: allow(rotten) why"]);
    neovim.assert_shows(&["1 invalid-allow WARN # greenrot: allow(rotten) why"]);
}
