//! Random Python tests, whose report must name exactly the assertions that did not run.

use crate::support::Project;
use crate::support::python::python;
use crate::support::soundness::Grammar;

const FILE: &str = "\
import asyncio, atexit, collections, contextlib, functools, pytest
from unittest import mock
check = mock.Mock(unsafe=True)
yes, no = True, False
RAN, TURNS = set(), collections.Counter()
atexit.register(lambda: open('ran.log', 'w').write(''.join(f'{site}\\n' for site in RAN)))
def ran(site):
    RAN.add(site)
    return True
def boom():
    raise KeyError
def turn(place):
    TURNS[place] += 1
    return TURNS[place]
def again(place):
    return turn(place) % 3 != 0
def run_if(wanted, action):
    return wanted and action()
def start(generator):
    next(generator(), None)
def finish(coroutine):
    for _ in coroutine().__await__():
        pass
def ok(value):
    assert value
    return value
@contextlib.contextmanager
def door(jams):
    yield
    jams and boom()
def tolerant(test):
    @functools.wraps(test)
    def run():
        with contextlib.suppress(KeyError):
            test()
    return run
TESTS";

const STATEMENTS: [&str; 19] = [
    "$Sassert ran($N)",
    "$Sassert ran($N), 'why'",
    "$Sassert ran($N); $Sassert ran($N)",
    "$Sassert ran($N); $C and boom(); $Sassert ran($N)",
    "$Sassert (\n  ran($N)\n)",
    "$Scheck.assert_it(ran($N))",
    "$Sassert ran($N) and ($Q or boom())",
    "$Sok(ran($N))",
    "$C and $Scheck.assert_it(ran($N))",
    "$C or $Scheck.assert_it(ran($N))",
    "value = $Scheck.assert_it(ran($N)) if $C else $Scheck.assert_it(ran($N))",
    "value = [$C, $C]",
    "[$Scheck.assert_it(ran($N)) for _ in 'a' * $C if $Q]",
    "{_: $Sok(ran($N)) for _ in 'ab' for _ in 'a' * $Q}",
    "run_if($C, ($Sok(ran($N)) for _ in 'a').__next__)",
    "run_if($C, lambda: $Scheck.assert_it(ran($N)))",
    "if $C: $Sassert ran($N)",
    "$C and no and boom()",
    "turn(0)",
];

const SHAPES: [&str; 21] = [
    "if $C:\n  $J",
    "if $C:\n  $J\nelse:\n  $J",
    "if $C:\n  $J\nelif $Q:\n  $J\nelse:\n  $B",
    "for _ in range(2 * $C):\n  $L",
    "for _ in range(2 * $C):\n  $L\nelse:\n  $J",
    "while again($U) and $C:\n  $L",
    "while again($U) and $C:\n  $L\nelse:\n  $J",
    "while True:\n  if not again($U): break\n  $L",
    "try:\n  $J\nexcept KeyError:\n  $E",
    "try:\n  $J\nexcept (OSError, ValueError):\n  $E\nexcept KeyError as error:\n  $E\nelse:\n  $J",
    "try:\n  $J\nfinally:\n  $J",
    "try:\n  $J\nexcept KeyError:\n  $E\nelse:\n  $B\nfinally:\n  $B",
    "with contextlib.suppress(KeyError):\n  $E",
    "with door(no), door($C):\n  $E",
    "with $Spytest.raises(ran($N) and KeyError):\n  $X\n  boom()",
    "def inner$U():\n  $F\nrun_if($C, inner$U)",
    "@start\ndef inner$U():\n  $F\n  yield\n  $F",
    "@finish\nasync def inner$U():\n  $F\n  await asyncio.sleep(0)\n  $F",
    "class Fake$U:\n  def method(self):\n    $F\nrun_if($C, Fake$U().method)",
    "$S$H(ran($N))",
    "$C and $S$H(ran($N))",
];

const SINCE_3_11: [&str; 2] = [
    "match $C + $C:\n  case 0:\n    $J\n  case 1 if $Q:\n    $J\n  case _:\n    $B",
    "try:\n  $B\nexcept* KeyError:\n  $Sassert ran($N)",
];

fn grammar<'a>(shapes: &'a [&'a str]) -> Grammar<'a> {
    Grammar {
        file: FILE,
        test: "@tolerant\ndef test_$U():\n  $F\n",
        helper: "def helper$U(called):\n  $Sassert ran($N)\n  $F\n",
        statements: &STATEMENTS,
        shapes,
        plain_conditions: &["yes", "yes", "yes", "no", "no", "(turn($U) % 2 == 0)"],
        conditions: &[
            "($C and $C)",
            "($C or $C)",
            "($C\n  if $C\n  else $C)",
            "(not $C)",
            "($C < $C <= $Q)",
            "$Sok(ran($N))",
            "($C and $Sok(ran($N)))",
            "($C or $Sok(ran($N)))",
            "True",
            "False",
        ],
        guarded: "if $C:\n  JUMP",
        raise: "raise KeyError",
        terminator: "",
        is_free_form: false,
    }
}

fn assert_sound(environment: &str, shapes: &[&str]) {
    for program in grammar(shapes).programs(150) {
        let project = Project::empty().with("test_random.py", &program.text);
        let finished = project.check(python(environment, "-m pytest -q"));
        program.assert_agrees(&project.read("ran.log"), &finished);
    }
}

#[test]
fn on_the_oldest_python() {
    assert_sound("oldest", &SHAPES);
}

#[test]
fn on_the_usual_python() {
    assert_sound("usual", &[&SHAPES[..], &SINCE_3_11].concat());
}

#[test]
fn on_the_newest_python() {
    assert_sound("newest", &[&SHAPES[..], &SINCE_3_11].concat());
}

#[test]
fn lint_reports_only_what_check_does() {
    let statements = [
        "$Sassert (ran($N), 'why')",
        "$Sassert ran($N) or True",
        "turn(0) in [1]",
        "if no: $Sassert False, $N",
        "$C and boom()",
        "$C and $Sok(ran($N))",
    ];
    let shapes =
        [&SHAPES[..], &["for _ in range(2):\n  $L", "if yes:\n  turn(0)\nreturn"]].concat();
    let helper = "def helper$U(called):\n  $Sassert (ran($N), 'why')\n  $F\n";
    let grammar = Grammar {
        test: "def test_$U():\n  $F\n",
        helper,
        statements: &statements,
        ..grammar(&shapes)
    };
    for program in grammar.programs(300) {
        let project = Project::empty().with("test_random.py", &program.text);
        let finished = project.check(python("newest", "-m pytest -q --tb=no"));
        project.assert_lint_is_within_passing_tests("test_random.py", &finished);
    }
}
