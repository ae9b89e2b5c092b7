//! The GitHub Action, and the recipes in `docs/ci.md`.

use std::path::Path;

use crate::suites::{ROTTEN_TEST, pytest, report, script};
use crate::support::{Finished, Project, repository, run, tool};

#[test]
fn the_action_and_the_recipes_pass_actionlint_and_their_schemas() {
    let actionlint = tool("adopt/actionlint").canonicalize().unwrap();
    script(
        &Project::empty(),
        "lint_ci.py",
        &[repository().to_str().unwrap(), actionlint.to_str().unwrap()],
    );
}

/// Runs a step of the action as a runner would, with greenrot on PATH or not.
fn step(project: &Project, runner: &Project, name: &str, inputs: &[(&str, &str)]) -> Finished {
    let mut bash = project.command("bash");
    bash.arg(repository().join("scripts/action.sh")).arg(name);
    for input in ["COMMAND", "BASELINE", "FAIL_ON", "SINCE", "SAVE", "RUNS", "HTML", "SARIF"] {
        let given = inputs.iter().find(|(name, _)| *name == input);
        bash.env(format!("INPUT_{input}"), given.map_or("", |(_, value)| value));
    }
    bash.env("GITHUB_BASE_REF", inputs.iter().find(|it| it.0 == "base").map_or("", |it| it.1));
    for file in ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
        runner.write(file, "");
        bash.env(file, runner.root.join(file));
    }
    let installed = Path::new(env!("CARGO_BIN_EXE_greenrot")).parent().filter(|_| name == "run");
    let path = installed.into_iter().chain(["/usr/bin", "/bin"].map(Path::new));
    bash.env("PATH", std::env::join_paths(path).unwrap());
    run(bash.env("GITHUB_ACTION_PATH", repository()).env("RUNNER_TEMP", &runner.root))
}

#[test]
fn the_action_annotates_summarises_and_merges() {
    let (project, runner) =
        (Project::empty().with("test_a.py", ROTTEN_TEST), Project::named("runner temp"));
    let action = |inputs: &[(&str, &str)]| step(&project, &runner, "run", inputs);
    let command = format!("{} -k 'old or $(touch injected)' -k \"old or red\"", pytest().join(" "));

    let plain = action(&[("COMMAND", &command), ("HTML", "a b.html"), ("SARIF", "a.sarif")]);
    plain.assert_code(1).assert_says("::error file=test_a.py,line=2,");
    assert!(runner.read("GITHUB_STEP_SUMMARY").contains("### error fully-rotten at `test_a.py:2`"));
    assert_eq!(
        project.files().into_iter().filter(|it| !it.contains("cache")).collect::<Vec<_>>(),
        ["a b.html", "a.sarif", "test_a.py"]
    );

    for name in ["my runs/1.json", "my runs/2.json"] {
        let saved = action(&[("COMMAND", &command), ("SAVE", name)]);
        assert!(!saved.assert_code(0).stdout.contains("::error"));
    }
    let runs = ("RUNS", "my runs/*.json\n");
    action(&[runs]).assert_code(1).assert_says("in 2 runs");
    action(&[runs, ("FAIL_ON", "never")]).assert_code(0);
    report(&project, &["--write-baseline", "known.jsonl"]).assert_code(0);
    action(&[runs, ("BASELINE", "known.jsonl")]).assert_code(0);
    action(&[("RUNS", "none/*.json")])
        .assert_code(2)
        .assert_says("cannot open the run `none/*.json`");
    action(&[runs, ("SAVE", "run.json")]).assert_code(2);

    project.write("test_b.py", "def test_red():\n    assert 0\n");
    action(&[("COMMAND", &command)]).assert_code(3).assert_says("::error file=test_a.py");
    action(&[("COMMAND", &command), ("SAVE", "run.json")]).assert_code(3);
    action(&[("COMMAND", "true")]).assert_code(2).assert_says("no test was observed");
}

#[test]
fn the_action_keeps_to_the_tests_of_a_pull_request_if_asked() {
    let (project, runner) =
        (Project::empty().with("test_a.py", ROTTEN_TEST).committed(), Project::empty());
    project.git("update-ref refs/remotes/origin/main main");
    let command = pytest().join(" ");
    let on = |base| {
        step(&project, &runner, "run", &[("COMMAND", &command), ("SINCE", "true"), ("base", base)])
    };
    on("main").assert_code(0);
    assert!(
        runner.read("GITHUB_STEP_SUMMARY").contains("the changes since origin/main touch no test")
    );

    project.write("test_b.py", ROTTEN_TEST);
    let pull_request = on("main");
    assert!(
        !pull_request
            .assert_code(1)
            .assert_says("::error file=test_b.py")
            .stdout
            .contains("test_a.py")
    );
    on("").assert_code(1).assert_says("::error file=test_a.py");
}

#[test]
fn the_action_caches_its_build_by_the_sources() {
    let (project, runner) =
        (Project::empty(), Project::empty().with("greenrot-install/bin/greenrot", ""));
    step(&project, &runner, "locate", &[]).assert_code(0);
    assert_eq!(
        runner.read("GITHUB_OUTPUT").trim_end().strip_prefix("key=").map(str::len),
        Some(40)
    );
    step(&project, &runner, "install", &[]).assert_code(0);
    assert!(runner.read("GITHUB_PATH").ends_with("greenrot-install/bin\n"));
}

#[test]
fn the_tox_recipe_saves_a_run_for_each_environment() {
    let docs = std::fs::read_to_string(repository().join("docs/ci.md")).unwrap();
    let recipe = docs.split("```ini\n").nth(1).unwrap().split("```").next().unwrap();
    // Its pytest comes from the tools, so that nothing is downloaded.
    let recipe = recipe.replace("deps = pytest\n", "skip_install = true\n");
    let project = Project::empty().with("test_a.py", ROTTEN_TEST).with("tox.ini", recipe);
    let greenrot = Path::new(env!("CARGO_BIN_EXE_greenrot")).parent().unwrap();
    let path = [greenrot, &tool("python/oldest/bin"), Path::new("/usr/bin"), Path::new("/bin")];
    let mut tox = project.command(tool("python/usual/bin/tox"));
    tox.args(["-e", "py"]).env("PATH", std::env::join_paths(path).unwrap());
    run(tox.env("VIRTUALENV_NO_SEED", "1")).assert_code(0);
    report(&project, &[".tox/py.json"]).assert_code(1).assert_says("test_a.py::test_old");
}
