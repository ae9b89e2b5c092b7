//! What greenrot cannot watch is named, and never gives exit code 0.

use crate::support::Project;
use crate::{NEWER, OLDER};

const SOUND: &str = "it('passes', () => {\n  require('node:assert').ok(Date);\n});\n";

#[test]
fn a_file_that_only_its_compiler_can_parse() {
    let flow = "it('is in Flow', () => {\n  const size = (1: any);\n});\n";
    let strip = "module.exports = { process: (code) => ({ code: code.replace(': any', '') }) };";
    let project =
        Project::empty().with("package.json", r#"{"jest": {"transform": {"js$": "./strip.js"}}}"#);
    let project = OLDER
        .install(project.with("strip.js", strip).with("a.test.js", SOUND).with("b.test.js", flow));
    OLDER
        .greenrot(&project, "check -- jest")
        .assert_code(1)
        .assert_says("b.test.js")
        .assert_says("cannot parse line 2");
}

#[test]
fn a_script_that_drops_the_probe() {
    let project = Project::empty()
        .with("package.json", r#"{"scripts": {"test": "env -i $(node -p process.execPath) node_modules/mocha/bin/mocha.js"}}"#)
        .with("test/a.js", SOUND);
    NEWER.greenrot(&NEWER.install(project), "check").assert_code(2).assert_says("NODE_OPTIONS");
}

#[test]
fn tests_that_run_from_compiled_files() {
    let compiled = format!("const {{ it }} = require('node:test');\n{SOUND}");
    let project = Project::empty()
        .with(".gitignore", "dist")
        .with("dist/a.test.js", &compiled)
        .with("a.test.ts", &compiled);
    NEWER
        .greenrot(&project, "check -- node --test dist/a.test.js")
        .assert_code(2)
        .assert_says("no probe watched");
}

#[test]
fn code_that_is_nested_too_deep() {
    for deep in
        ["(".repeat(200_000), format!("a{}", ".b".repeat(200_000)), "!".repeat(20_000) + "a"]
    {
        let project =
            NEWER.install(Project::empty().with("test/a.js", SOUND).with("test/data/b.js", deep));
        NEWER.greenrot(&project, "check -- mocha").assert_says("greenrot's limit");
    }
}
