//! Each runner gives the findings that the samples' comments name.

use crate::support::Project;
use crate::{BOTH, NEWER, OLDER, Tools, rotten_project};

#[track_caller]
fn assert_scores(tools: Tools, project: &Project, command: &str) {
    let finished = tools.check(project, command);
    project.assert_scores(finished.assert_code(1));
    assert!(finished.json()["command_failure"].is_null(), "{command}: {}", finished.stderr);
}

#[test]
fn jest_in_one_process_and_in_workers() {
    assert_scores(OLDER, &OLDER.sample("javascript-expect"), "jest --runInBand");
    assert_scores(NEWER, &NEWER.sample("javascript-expect"), "jest --maxWorkers=2");
}

#[test]
fn vitest_in_processes_threads_and_contexts() {
    for (tools, pool) in [(OLDER, "forks"), (NEWER, "threads"), (NEWER, "vmForks")] {
        assert_scores(
            tools,
            &tools.sample("javascript-expect"),
            &format!("vitest --globals --pool={pool}"),
        );
    }
}

#[test]
fn mocha_and_node() {
    for tools in BOTH {
        let project = tools.sample("javascript-assert");
        for command in ["mocha --check-leaks", "mocha --parallel --jobs 2", "node --test"] {
            assert_scores(tools, &project, command);
        }
    }
}

const TYPED: &str = "\
import assert from 'assert';
enum Size { Small, Large }
const sizes = <T>(...all: T[]): T[] => all;
it('is typed', () => {
  function same(size: Size): Size;
  function same(size: string): string;
  function same(size: unknown) { return size; }
  assert(same('large'));
  const first: Size | undefined = sizes(Size.Large)[0];
  assert(first !== undefined);
  sizes<Size>().forEach((size): void => assert.strictEqual(size, first.valueOf())); // expect: fully-rotten never-called error
});
";

#[test]
fn typescript_through_each_compiler() {
    let options = r#"{"compilerOptions": {"strict": true, "esModuleInterop": true, "noUnusedLocals": true, "skipLibCheck": true, "types": ["node", "jest"]}}"#;
    for (tools, command) in [
        (OLDER, "jest --preset=ts-jest --no-cache"),
        (OLDER, "mocha --require ts-node/register a.test.ts"),
        (NEWER, r#"jest --transform={"ts$":"@swc/jest"}"#),
        (NEWER, "mocha --require tsx a.test.ts"),
        (NEWER, "mocha --node-option import=tsx a.test.ts"),
        (NEWER, "vitest run --globals"),
    ] {
        let project = Project::empty()
            .with("package.json", "{}")
            .with("tsconfig.json", options)
            .with("a.test.ts", TYPED);
        assert_scores(tools, &tools.install(project), command);
    }
}

#[test]
fn jsdom_and_retries() {
    let project = rotten_project(OLDER).with("b.test.js", "jest.retryTimes(1);\nlet tries = 0;\nit('passes later', () => {\n  expect(++tries).toBe(2);\n  expect(document.body).toBeTruthy();\n});");
    assert_scores(OLDER, &project, "jest --env=jsdom");
}

#[test]
fn sinon_supertest_and_should() {
    let project = Project::empty().with("test/a.js", "\
const [sinon, request] = [require('sinon'), require('supertest')];
require('should');
const server = (_, response) => response.end('hello');
it('sends a request', () => request(server).get('/').expect(200));
it('sends none', () => {
  request(require('http').createServer().unref()).get('/').expect(404); // expect: cannot-fail unfinished error
});
it('has a spy', () => {
  for (const spy of []) sinon.assert.calledOnce(spy); // expect: fully-rotten empty-loop error
  server.length.should.equal(2);
  server.name.should.be.empty; // expect: cannot-fail unfinished error
});
");
    assert_scores(NEWER, &NEWER.install(project), "mocha --exit");
}

#[test]
fn the_test_script_is_run_by_the_projects_package_manager() {
    for (lock_file, manager) in
        [("package-lock.json", "npm"), ("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn")]
    {
        let project = rotten_project(NEWER).with(lock_file, "");
        project.assert_scores(
            NEWER
                .greenrot(&project, "check --format json")
                .assert_says(&format!("running `{manager} test`")),
        );
    }
}

#[test]
fn a_baseline_accepts_a_finding_in_one_test_and_not_in_its_sibling() {
    let project = rotten_project(OLDER);
    OLDER.check(&project, "jest");
    OLDER.greenrot(&project, "report --write-baseline accepted.jsonl").assert_code(0);
    project.write("a.test.js", crate::ROTTEN.replace("is rotten", "is new") + crate::ROTTEN);
    assert_eq!(
        OLDER
            .greenrot(&project, "check --format json --baseline accepted.jsonl")
            .assert_code(1)
            .places_of(&["fully-rotten"]),
        ["a.test.js:3"]
    );
}

#[test]
fn shards_merge_into_the_whole() {
    let project = OLDER.sample("javascript-expect");
    std::fs::remove_file(project.root.join("test/fines.js")).unwrap();
    for shard in [1, 2] {
        OLDER.greenrot(&project, &format!("check --save {shard}.json -- jest --shard={shard}/2"));
    }
    project.assert_scores(
        OLDER.greenrot(&project, "report 1.json 2.json --format json").assert_code(1),
    );
}

#[test]
fn es_modules_under_jest_from_a_script_that_sets_node_options() {
    let package =
        r#"{"type": "module", "scripts": {"test": "NODE_OPTIONS=--experimental-vm-modules jest"}}"#;
    let project = rotten_project(NEWER)
        .with("package.json", package)
        .with("a.test.js", format!("import 'node:fs';\n{}", crate::ROTTEN));
    assert_scores(NEWER, &project, "npm test");
}

#[test]
fn a_test_outside_the_test_code_is_not_passed_over() {
    let project = rotten_project(NEWER)
        .with("vitest.config.mjs", "export default { test: { globals: true, include: ['*.js'] } }");
    let project = project
        .with("other.js", "for (const n of [1]) test('is elsewhere', () => expect(n).toBe(1))");
    assert_eq!(NEWER.check(&project, "vitest run").places_of(&["not-observed"]), ["other.js:1"]);
}

#[test]
fn an_es_module_under_a_loader_in_its_own_thread() {
    let text = format!("import {{ it }} from 'node:test';\n{TYPED}");
    for node in ["node20", "node22.19", "node24"] {
        let (tools, project) =
            (Tools { node, ..NEWER }, Project::empty().with("a.test.mts", &text));
        assert_scores(tools, &tools.install(project), "node --import tsx --test a.test.mts");
    }
}
