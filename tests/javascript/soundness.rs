//! Random JavaScript tests, whose report must name exactly the assertions that did not run in time.

use crate::support::Project;
use crate::support::soundness::Grammar;
use crate::{NEWER, OLDER, Tools};

/// A callback that comes `later` runs only when all tests have ended, and is not logged.
const FILE: &str = "\
const assert = require('node:assert'), fs = require('node:fs');
const { it, after } = globalThis.it ? globalThis : require('node:test');
const yes = true, no = false, RAN = new Set(), TURNS = {}, LATE = [];
const ran = (site) => RAN.add(site);
const boom = () => { throw new RangeError(); };
const turn = (place) => (TURNS[place] = (TURNS[place] ?? 0) + 1);
const again = (place) => turn(place) % 3 !== 0;
const runIf = (wanted, action) => wanted && action();
const later = (action) => LATE.push(action);
const PENDING = [], settle = async () => { while (PENDING.length) await PENDING.pop(); };
const keep = (promise) => PENDING.push(promise.then(null, String));
const tolerant = (test) => async () => { try { test(); } catch {} await settle(); };
after(() => {
  fs.writeFileSync('ran.log', [...RAN].map((site) => `${site}\\n`).join(''));
  LATE.forEach((action) => { try { action(); } catch {} });
});
TESTS";

const STATEMENTS: [&str; 8] = [
    "$Sassert(ran($N));",
    "$Sassert.ok(ran($N), 'why');",
    "$Sassert.ok(\nran($N)\n);",
    "$C && $Sassert(ran($N));",
    "$C || $Sassert(ran($N));",
    "$C ? $Sassert(ran($N)) : $Sassert(ran($N));",
    "$C && boom();",
    "$S$H(ran($N));",
];

const SHAPES: [&str; 17] = [
    "if ($C) {\n$J\n}",
    "if ($C) {\n$J\n} else if ($C) {\n$J\n} else {\n$B\n}",
    "if ($C) $Sassert(ran($N)); else $Sassert(ran($N));",
    "label$U: for (const item of $C ? [1, 2] : []) {\n$L\n}",
    "label$U: while ($C && again($U)) {\n$L\n}",
    "label$U: do {\n$D\n} while (again($U));",
    "label$U: {\n$T\n}",
    "switch (turn($U) % 3) {\ncase 0: {\n$K\n}\ncase 1: {\n$K\n}\nbreak;\ndefault: {\n$K\n}\n}",
    "try {\n$J\n} catch (error) {\nturn(0);\n$E\n}",
    "try {\n$J\n} finally {\n$B\n}",
    "runIf($C, () => {\n$F\n});",
    "runIf($C, () => $Sassert(ran($N)));",
    "($C ? [1] : []).forEach(function () {\n$F\n});",
    "later(() => {\n$F\n});",
    "keep(($C ? Promise.resolve() : Promise.reject(1)).then(() => {\n$F\n}));",
    "keep(($C ? Promise.resolve() : Promise.reject(1)).catch(() => {\n$F\n}));",
    "keep((async () => {\nawait $C;\n$F\n})());",
];

const JAVASCRIPT: Grammar = Grammar {
    file: FILE,
    test: "it('test_$U', tolerant(() => {\n$F\n}));\n",
    helper: "function helper$U(called) {\n$Sassert(ran($N));\n$F\n}\n",
    statements: &STATEMENTS,
    shapes: &SHAPES,
    plain_conditions: &["yes", "yes", "yes", "no", "no", "(turn($U) % 2 === 0)"],
    conditions: &[
        "($C && $C)",
        "($C || $C)",
        "($C ? $C : $C)",
        "!$C",
        "($C && ($Sassert(ran($N)), yes))",
    ],
    guarded: "if ($C) JUMP",
    raise: "throw new RangeError();",
    terminator: ";",
    is_free_form: true,
};

fn assert_sound(tools: Tools, command: &str) {
    for program in JAVASCRIPT.programs(150) {
        let project = tools.install(Project::empty().with("random.test.js", &program.text));
        let finished = tools.check(&project, command);
        program.assert_agrees(&project.read("ran.log"), &finished);
    }
}

#[test]
fn under_mocha() {
    assert_sound(OLDER, "mocha random.test.js");
}

#[test]
fn under_node() {
    assert_sound(NEWER, "node --test");
}

#[test]
fn lint_reports_only_what_check_does() {
    let statements = [
        "$Sassert(ran($N) || true);",
        "$Sassert(true, $N);",
        "turn(0) === 1;",
        "if (no) $Sassert(false, $N);",
        "$C && boom();",
        "$S$H(ran($N));",
    ];
    let shapes =
        [&SHAPES[..13], &["label$U: for (const item of [1, 2]) {\n$L\n}", "turn(0);\nreturn;"]]
            .concat();
    let helper = "function helper$U(called) {\n$Sassert(ran($N) || true);\n$F\n}\n";
    let test = "it('test_$U', () => {\n$F\n});\n";
    for program in (Grammar {
        test,
        helper,
        statements: &statements,
        shapes: &shapes,
        is_free_form: false,
        ..JAVASCRIPT
    })
    .programs(300)
    {
        let project = OLDER.install(Project::empty().with("random.test.js", &program.text));
        let finished = OLDER.check(&project, "mocha -R min random.test.js");
        project.assert_lint_is_within_passing_tests("random.test.js", &finished);
    }
}
