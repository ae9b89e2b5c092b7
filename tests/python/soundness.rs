//! Programs with random control flow log their own assertions, and the report must agree with
//! that log, site for site.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Project;
use crate::{ALL_ENVIRONMENTS, python};

const TESTS: usize = 150;

const PRELUDE: &str = "\
import contextlib, functools, sys
from unittest import mock
check = mock.Mock(unsafe=True)
def ran(line):
    with open('ran.log', 'a') as log:
        print(line, file=log)
    return True
def boom():
    raise KeyError
def tolerant(test):
    @functools.wraps(test)
    def run():
        with contextlib.suppress(KeyError):
            test(True, False)
    del run.__wrapped__
    return run
";

/// `LINE` becomes the number of its line.
const STATEMENTS: [&str; 13] = [
    "assert ran(LINE)",
    "assert ran(LINE)",
    "assert ran(LINE)",
    "check.assert_it(ran(LINE))",
    "assert ran(LINE) and (yes or boom())",
    "no and check.assert_it(ran(LINE))",
    "[check.assert_it(ran(LINE)) for _ in 'a' * yes if no]",
    "(lambda: check.assert_it(ran(LINE)))()",
    "value = None if yes else check.assert_it(ran(LINE))",
    "value = 1",
    "no and boom()",
    "boom()",
    "return",
];

/// `A` and `B` become blocks, one level in.
const SHAPES: [&str; 14] = [
    "if yes:\nA\nelse:\nB",
    "if no:\nA\nelif yes:\nB",
    "if no:\nA\nif yes:\nB",
    "for _ in []:\nA\nelse:\nB",
    "for on in (no, yes):\n    if on: break\nA\nelse:\nB",
    "for on in (yes, yes):\nA\n    if on: continue\nB",
    "while yes:\nA\n    break\nB",
    "try:\nA\nexcept KeyError:\nB",
    "try:\n    no and boom()\nexcept KeyError:\nA\nelse:\nB",
    "try:\nA\nfinally:\n    assert ran(LINE)\nif yes:\nB",
    "with contextlib.suppress(KeyError):\nA\nif yes:\nB",
    "def inner_LINE():\nA\nif yes:\nB",
    "@(lambda it: it())\ndef inner_LINE():\nA\nif yes:\nB",
    "@(lambda it: next(it(), 0))\ndef inner_LINE():\nA\n    yield\nB",
];

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn block() -> impl Strategy<Value = String> {
    let simple = prop::collection::vec(prop::sample::select(&STATEMENTS[..]), 1..3);
    simple.prop_map(|lines| lines.join("\n")).prop_recursive(3, 20, 2, |inner| {
        (prop::sample::select(&SHAPES[..]), inner.clone(), inner).prop_map(|(shape, a, b)| {
            let lines = shape.lines().map(|line| match line {
                "A" => indent(&a),
                "B" => indent(&b),
                // Python 3.8 takes no lambda for a decorator.
                _ => line.replace("@(", "@functools.partial("),
            });
            lines.collect::<Vec<_>>().join("\n") + "\nassert ran(LINE)"
        })
    })
}

fn program() -> String {
    let mut runner = TestRunner::deterministic();
    let mut text = PRELUDE.to_owned();
    for number in 0..TESTS {
        let body = indent(&block().new_tree(&mut runner).unwrap().current());
        text += &format!("@tolerant\ndef test_{number}(yes, no):\n{body}\n");
    }
    let lines = text
        .lines()
        .zip(1..)
        .map(|(line, number)| line.replace("LINE", &format!("{number}")) + "\n");
    lines.collect()
}

#[test]
fn the_report_names_exactly_the_assertions_that_did_not_run() {
    let program = program();
    let is_site = |line: &&str| line.contains("ran(") && !line.starts_with("def ");
    let sites: BTreeSet<u64> =
        program.lines().zip(1..).filter(|(line, _)| is_site(line)).map(|(_, it)| it).collect();
    for environment in ALL_ENVIRONMENTS {
        let project = Project::empty().with("test_random.py", &program);
        let report = project.check(python(environment, "-m pytest -q")).assert_code(1).json();
        let ran: BTreeSet<u64> =
            project.read("ran.log").lines().map(|it| it.parse().unwrap()).collect();
        let findings = report["findings"].as_array().unwrap().iter();
        let reported: BTreeSet<u64> = findings
            .flat_map(|it| it["sites"].as_array().unwrap())
            .map(|it| it["line"].as_u64().unwrap())
            .collect();
        assert!(ran.len() > TESTS && reported.len() > TESTS, "the programs are too tame");
        let wrong: Vec<_> = reported.symmetric_difference(&(&sites - &ran)).copied().collect();
        assert!(wrong.is_empty(), "lines {wrong:?} of:\n{program}");
    }
}
