//! `greenrot check --since`, under each runner.

use crate::support::{Finished, Project};
use crate::{BOTH, OLDER, Tools};

const CHECKS: &str = "\
const assert = require('node:assert');
exports.checkEach = (items) => {
  for (const item of items) {
    assert(item < 10);
  }
};
exports.checkName = (name) => assert(name);
";

/// A file with one test, which logs that it ran.
fn test_file(name: &str, body: &str) -> String {
    format!(
        "const assert = require('node:assert'), checks = require('./checks.js');\n\
         const {{ it }} = globalThis.it ? globalThis : require('node:test');\n\
         it('{name}', () => {{\n{body}\n}});\n"
    )
}

fn suite(tools: Tools) -> Project {
    let rotten = "for (const item of Array.of()) assert(item);";
    let each = test_file("each", "checks.checkEach([size]);")
        .replace("it('each'", "for (const size of [1]) it('each'");
    let project = Project::empty()
        .with(".gitignore", "node_modules\n")
        .with("package.json", "{}")
        .with("test/checks.js", CHECKS)
        .with("test/name.test.js", test_file("name", "checks.checkName('tea');"))
        .with("test/[each].test.js", each)
        .with("test/old.test.js", test_file("old", rotten));
    tools.install(project).committed()
}

fn since(tools: Tools, project: &Project, command: &str) -> Finished {
    tools.greenrot(project, &format!("check --since main --format json -- {command}"))
}

#[test]
fn each_runner_runs_only_the_files_of_the_touched_tests() {
    for tools in BOTH {
        let project = suite(tools);
        project.edit("test/checks.js", "assert(name)", "assert(name.length)");
        project.write(
            "test/new.test.js",
            test_file("new", "for (const item of Array.of()) assert(item);"),
        );
        for command in ["jest", "vitest --globals", "mocha", "node --test"] {
            let finished = since(tools, &project, command);
            assert_eq!(finished.assert_code(1).test_names(), ["name", "new"], "{command}");
            assert_eq!(finished.places_of(&["fully-rotten"]), ["test/new.test.js:4"], "{command}");
        }
    }
}

#[test]
fn a_test_that_is_declared_in_a_loop_is_touched_and_excuses_like_any_other() {
    let project = suite(OLDER)
        .with("test/new.test.js", test_file("new", "checks.checkEach([]); assert(checks);"));
    let finished = since(OLDER, &project, "mocha");
    assert_eq!(
        Vec::from_iter(finished.assert_code(0).findings()),
        ["test/checks.js:4 fully-rotten empty-loop note"]
    );
    project.edit("test/checks.js", "10", "11");
    assert_eq!(since(OLDER, &project, "mocha").assert_code(0).test_names(), ["each", "new"]);
}

#[test]
fn a_runners_configuration_reaches_every_test() {
    let project = suite(OLDER).with(".mocharc.js", "module.exports = {};\n");
    since(OLDER, &project, "mocha").assert_code(1).assert_says("`.mocharc.js` has changed");
    let settings = r#"{"jest": {"setupFilesAfterEnv": ["./config/globals.js"]}}"#;
    let project = suite(OLDER)
        .with("package.json", settings)
        .with("config/globals.js", "globalThis.size = 1;\n");
    project.git("add .");
    project.git("commit -q -m second");
    project.git("branch -f main");
    project.edit("config/globals.js", "1", "2");
    since(OLDER, &project, "jest").assert_code(1).assert_says("`config/globals.js` has changed");
}
