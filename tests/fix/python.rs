//! What the edits to Python are.

use crate::support::{Project, run};
use crate::{EMPTY_LOOP, MISSED_FAIL, pytest, python};

#[test]
fn the_shop_has_no_missed_fail_or_skip_left_and_stays_green() {
    let project = Project::sample("python-shop").checked(pytest(""));
    assert_eq!(project.report().places_of(&["missed-fail", "missed-skip"]).len(), 4);
    project.fix("").assert_code(0).assert_says("5 edits in 1 file");
    project.assert_settled("");
    project.assert_last_run_is_whole(|| project.check(pytest("")));
    let report = project.report();
    assert_eq!(report.assert_code(1).places_of(&["missed-fail", "missed-skip"]), [""; 0]);

    let woken = project.fix("--wake");
    report.assert_errors_are_answered_by(woken.assert_code(1));
    woken.assert_says("20 tests woken: 2 passing, 18 failing");
    project.assert_settled("--wake");
    project.assert_last_run_is_whole(|| project.check(pytest("")));
}

#[test]
fn every_repair_and_every_refusal() {
    let command =
        || python("usual", "-m pytest -p no:cacheprovider -p no:asyncio -p no:hypothesispytest");
    let project = Project::sample("fix-python").checked(command());
    for (name, options, code) in [("python_fix", "", 0), ("python_wake", "--wake", 1)] {
        let before = project.sources();
        let finished = project.fix(options);
        insta::assert_snapshot!(name, project.account(&before, finished.assert_code(code)));
        project.assert_settled(options);
    }
}

#[test]
fn the_edits_suit_the_oldest_python_and_pytest() {
    let project = Project::sample("fix-python").checked(python("oldest", "-m pytest"));
    let finished = project.fix("--wake");
    assert!(!finished.assert_code(1).stdout.contains("rolled back"), "{}", finished.stdout);
    finished.assert_says("Failed: KeyError or (ValueError, TypeError) was not raised");
}

#[test]
fn a_unittest_suite_does_not_come_to_need_pytest() {
    let source = "\
import unittest


def small(number):
    if number > 9:
        assert False, 'too big'


class Numbers(unittest.TestCase):
    def test_small(self):
        small(1)


class TestPlain:
    def test_one(self):
        assert 1 < len('ab')
";
    let project =
        Project::empty().with("test_it.py", source).checked(python("newest", "-m unittest"));
    project.fix("--wake").assert_code(0).assert_says("passes\n  test_it.TestPlain.test_one");
    let fixed = source.replace("assert False, 'too big'", "raise AssertionError('too big')");
    assert_eq!(
        project.read("test_it.py"),
        fixed.replace("TestPlain:", "TestPlain(unittest.TestCase):")
    );
}

#[test]
fn imports_are_added_in_their_place_and_orphans_are_dropped() {
    let body = "\n\ndef test_it():\n    for _ in []:\n        ok_(False)\n";
    let cases = [
        ("from nose import ok_\n", "import pytest\n"),
        (
            "import os\n\nfrom nose import eq_, ok_\n",
            "import os\n\nimport pytest\n\nfrom nose import eq_\n",
        ),
        (
            "import os\n\nimport zope\nfrom nose import ok_\n",
            "import os\n\nimport pytest\nimport zope\n",
        ),
        (
            "import pytest as p\nfrom nose import (\n    ok_,\n    eq_,\n)\n",
            "import pytest as p\nfrom nose import (\n    eq_,\n)\n",
        ),
        (
            "from pytest import fail\nfrom nose import ok_  # noqa\n",
            "from pytest import fail\nfrom nose import ok_  # noqa\n",
        ),
        (
            "'''Doc.'''\nfrom __future__ import annotations\n\nfrom nose import ok_\n",
            "'''Doc.'''\nfrom __future__ import annotations\n\nimport pytest\n",
        ),
    ];
    let project = Project::empty().with("nose.py", "ok_ = eq_ = print\n").with("zope.py", "");
    for (number, (imports, _)) in cases.iter().enumerate() {
        project.write(&format!("test_{number}.py"), format!("{imports}{body}"));
    }
    let project = project.with("greenrot.toml", "assertions = ['ok_']\n").checked(pytest(""));
    project.fix("").assert_code(0).assert_says("6 edits");
    for (number, (_, imports)) in cases.iter().enumerate() {
        let text = project.read(&format!("test_{number}.py"));
        assert_eq!(text.split_once("\n\ndef").unwrap().0, *imports);
    }
}

#[test]
fn a_todo_is_written_once_and_goes_when_its_finding_is_mended() {
    let project = Project::empty().with("test_it.py", EMPTY_LOOP).checked(pytest(""));
    project.fix("--todo").assert_code(0);
    let comment = "    # TODO(greenrot): fully-rotten (empty-loop): this loop ran 0 times\n";
    assert_eq!(
        project.read("test_it.py"),
        EMPTY_LOOP.replace("    for", &format!("{comment}    for"))
    );
    let project = project.checked(pytest(""));
    project.assert_settled("--todo");
    project.fix("--wake --todo").assert_code(1);
    assert!(!project.read("test_it.py").contains("TODO"));
}

#[test]
fn a_todo_never_lands_in_a_string_or_a_continued_line() {
    let source = "\
def test_it(capsys):
    text = '''
    a''' and \\
        [capsys.assert_it(x) for x in ()]
    if text: pass
    elif text == 1:
        assert text
";
    let project = Project::empty().with("test_it.py", source).checked(pytest(""));
    project.fix("--todo").assert_code(0).assert_says("2 edits");
    let lines: Vec<_> =
        project.read("test_it.py").lines().map(|it| it.starts_with("    # TODO")).collect();
    assert_eq!(lines, [false, true, false, false, false, false, true, false, false]);
}

#[test]
fn an_allowed_finding_is_left_as_it_is() {
    let source = EMPTY_LOOP.replace("[]:", "[]:  # greenrot: allow(fully-rotten) none yet");
    let project = Project::empty().with("test_it.py", source).checked(pytest(""));
    project.assert_settled("--wake --todo");
}

#[test]
fn reports_say_which_findings_have_a_fix() {
    let unbound = "import pytest\ndef test_unbound():\n    with pytest.raises(ValueError):\n        x = int('')\n        assert x\n";
    let project = Project::empty().with("test_it.py", [MISSED_FAIL, EMPTY_LOOP, unbound].concat());
    let report = project.check(pytest("")).json();
    let fixes: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| it["fix"].as_str()).collect();
    assert_eq!(fixes, [Some("fix"), Some("wake"), None]);
    run(&mut project.greenrot(&["report"])).assert_says("`greenrot fix --wake`");
}

#[test]
fn a_coroutine_on_a_plain_test_case_is_woken() {
    let source = "\
from unittest import TestCase, mock


class Totals(TestCase):
    async def test_total(self):
        self.assertEqual(mock.Mock(total=2).total, 5)
";
    let project =
        Project::empty().with("test_it.py", source).checked(python("usual", "-m unittest"));
    project.fix("--wake").assert_code(1).assert_says("AssertionError: 2 != 5");
    assert_eq!(project.read("test_it.py"), source.replace("TestCase", "IsolatedAsyncioTestCase"));
}

#[test]
fn a_kind_is_woken_at_any_level() {
    let project = Project::empty().with("test_it.py", EMPTY_LOOP);
    project.write("greenrot.toml", "[levels]\nfully-rotten = 'note'\n");
    project.checked(pytest("")).fix("--wake").assert_code(1).assert_says("1 failing");
}

#[test]
fn a_test_that_fails_for_another_cause_hid_no_bug() {
    let source = EMPTY_LOOP.replace("    for", "    open('price.txt')\n    for");
    let project =
        Project::empty().with("test_it.py", &source).with("price.txt", "").checked(pytest(""));
    std::fs::remove_file(project.root.join("price.txt")).unwrap();
    let finished = project.fix("--wake");
    finished.assert_code(0).assert_says("fails without it too");
    assert!(!finished.stdout.contains("hid a bug"), "{}", finished.stdout);
    assert_eq!(project.read("test_it.py"), source);
}

#[test]
fn no_edit_is_kept_that_breaks_a_test_outside_its_file() {
    let shadowed = "\
import shop
def test_rates():
    shop.RATES.append('USD')
    assert shop.RATES
def test_rates():
    assert 1 < len('ab')
";
    let project = Project::empty()
        .with("shop.py", "RATES = []\n")
        .with("test_a.py", shadowed)
        .with("test_b.py", "import shop\ndef test_menu():\n    assert not shop.RATES\n")
        .checked(pytest(""));
    project.fix("--wake").assert_code(0).assert_says("it turns test_b.py::test_menu red");
    assert_eq!(project.read("test_a.py"), shadowed);
}

#[test]
fn nothing_moves_away_from_a_loop_that_it_depends_on_or_for_a_name_in_a_string() {
    let source = "\
import pytest


def check(value):
    assert value == 1


def quietly(function, value):
    try:
        function(value)
    except Exception:
        pass


def test_loop_state():
    seen = []
    try:
        for word in ['a', 'b']:
            int(word)
            seen.append(word)
        assert seen == ['a', 'b']
    except ValueError:
        pass


def test_name_in_a_string():
    with pytest.raises(Exception):
        base = 10
        int('check is no number', base)
    quietly(check, 2)
";
    let project = Project::empty().with("test_it.py", source).checked(pytest(""));
    project.fix("--wake").assert_says("shares a loop or a branch").assert_says("2 left alone");
    assert_eq!(project.read("test_it.py"), source);
}
