//! A watched run does what a plain one does, and leaves the same behind.

use crate::support::{Finished, Project};
use crate::{BOTH, NEWER, OLDER, rotten_project};

const RED: &str = "\
const assert = require('node:assert');
const { it } = globalThis.it ? globalThis : require('node:test');
function check(value) {
  if (value) {
    assert.strictEqual(value, 2);
  }
}
it('passes', () => {
  check(2);
});
it('fails', () => {
  check(1); // with a comment
});
";

fn lines_with(finished: &Finished, words: &str) -> Vec<String> {
    let lines =
        finished.stdout.lines().chain(finished.stderr.lines()).filter(|it| it.contains(words));
    lines.map(|it| it.trim().to_owned()).collect()
}

#[test]
fn a_failure_has_the_same_frames() {
    for (tools, command) in BOTH.into_iter().flat_map(|it| {
        ["jest", "mocha a.test.js", "node --test", "vitest run --globals"]
            .map(|command| (it, command))
    }) {
        let project =
            tools.install(Project::empty().with("package.json", "{}").with("a.test.js", RED));
        let (watched, plain) = (tools.check(&project, command), tools.plain(&project, command));
        assert_eq!(watched.outcome("a.test.js::fails"), "failed");
        assert_ne!(lines_with(&plain, "a.test.js:12:3"), [""; 0], "{command}");
        let frames = |it| {
            lines_with(it, "a.test.js:")
                .into_iter()
                .filter(|it| !it.contains("::"))
                .collect::<Vec<_>>()
        };
        assert_eq!(frames(&watched), frames(&plain), "{command}");
        assert_eq!(lines_with(&watched, "greenrot/"), [""; 0], "{command}");
    }
}

#[test]
fn inline_snapshots_are_written_where_a_plain_run_writes_them() {
    let test = "it('a', () => {\n  if (Date) expect(1).toMatchInlineSnapshot();\n});\nit('b', () => {\n  expect(2).toMatchInlineSnapshot();\n  for (const it of []) expect(it).toBe(1);\n});\n";
    for command in ["jest -u", "vitest run --globals -u"] {
        let [watched, plain] = [(); 2].map(|()| {
            NEWER.install(Project::empty().with("package.json", "{}").with("a.test.js", test))
        });
        NEWER.check(&watched, command).assert_code(1);
        NEWER.plain(&plain, command).assert_code(0);
        assert!(plain.read("a.test.js").contains("(`2`)"));
        assert_eq!(watched.read("a.test.js"), plain.read("a.test.js"));
    }
}

#[test]
fn coverage_is_the_same_and_caches_serve_both_kinds_of_run() {
    let (project, command) =
        (OLDER.sample("javascript-expect"), "jest --coverage --cacheDirectory=node_modules/.cache");
    let before = lines_with(&OLDER.plain(&project, command), ".cjs ");
    let watched = OLDER.check(&project, command);
    project.assert_scores(&watched);
    assert_eq!(before.len(), 2);
    assert_eq!(lines_with(&watched, ".cjs "), before);
    assert_eq!(lines_with(OLDER.plain(&project, command).assert_code(0), ".cjs "), before);
}

#[test]
fn the_users_node_options_stay() {
    let project = rotten_project(OLDER)
        .with("b.test.js", "it('b', () => expect(process.title).toBe('kept'))");
    let mut command = project.greenrot(&["check", "--format", "json", "--", "jest", "-i"]);
    assert_eq!(
        OLDER.run(&project, command.env("NODE_OPTIONS", "--title=kept")).outcome("b.test.js::b"),
        "passed"
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_findings() {
    let text = format!("\u{feff}#!/usr/bin/env node\n'use strict' // é\n{}", crate::ROTTEN)
        .replace('\n', "\r\n");
    let project = NEWER.install(
        Project::named("my shop's #1")
            .with("package.json", "{}")
            .with("a.test.js", text.replace("#!", "//")),
    );
    for command in ["jest", "mocha a.test.js"] {
        project.assert_scores(&NEWER.check(&project, command));
    }
}

#[test]
fn a_typescript_file_without_types_still_runs_as_javascript() {
    let test = "const { execFileSync } = require('node:child_process');
it('runs', () => expect(`${execFileSync('node', ['test/sample.ts'], { env: process.env })}`).toBe('ran\\n'));";
    let project = Project::empty()
        .with("package.json", "{}")
        .with("a.test.js", test)
        .with("test/sample.ts", "console.log('ran');\n");
    OLDER.check(&OLDER.install(project), "jest").assert_code(0);
}
