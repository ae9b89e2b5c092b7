//! Suites against a fixed and a faulty version.

use serde_json::{Value, json};

use crate::harness::{compile, greenrot};
use crate::support::{Finished, Project, run};

fn versions() -> Project {
    let project = Project::sample("generate-trial");
    compile(&project, "fixed", "new");
    compile(&project, "faulty", "old");
    project
}

fn trial(project: &Project, words: &str) -> Finished {
    run(&mut greenrot(project, 17, &format!("trial {words}")))
}

fn verdicts(report: &Value) -> Vec<String> {
    let word = |test: &Value, key: &str| test[key].as_str().unwrap_or("-").to_owned();
    let row = |test| ["id", "verdict", "how"].map(|key| word(test, key)).join(" ");
    report["tests"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_test_gets_its_own_verdict() {
    let project = versions();
    project.write("library/Gate.java", project.read("fixed/Gate.java"));
    compile(&project, "library", "lib");
    let words = "--tests suite --fixed new --faulty old --classpath lib --format json";
    let report = trial(&project, words).assert_code(0).json();
    assert_eq!(report["detected"], true);
    let expected = [
        "GateTest#boundary detects assertion",
        "OldGateTest#empty detects exception",
        "GateTest#child passes -",
        "GateTest#added does-not-compile -",
        "GateTest#linked does-not-link unlinked",
        "GateTest#wrong fails-on-fixed assertion",
    ];
    assert_eq!(verdicts(&report), expected);
}

#[test]
fn between_two_revisions_a_test_that_does_not_compile_is_no_detection() {
    let project = Project::sample("generate-trial");
    let git = |words: &str| {
        let mut git = project.command("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        run(git.args(words.split(' '))).assert_code(0).stdout.clone()
    };
    git("init");
    let pom = "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>\
        <version>1</version><properties><maven.compiler.source>8</maven.compiler.source>\
        <maven.compiler.target>8</maven.compiler.target></properties></project>";
    project.write("pom.xml", pom);
    let test = "class NewTest { @org.junit.jupiter.api.Test void added() { Gate.added(); } }";
    project.write("only/NewTest.java", test);
    for version in ["faulty", "fixed"] {
        project.write("src/main/java/Gate.java", project.read(&format!("{version}/Gate.java")));
        git("add .");
        git("commit -m next");
    }
    trial(&project, "--tests only --fixed-rev HEAD --faulty-rev HEAD~1")
        .assert_code(0)
        .assert_says("1 test not compiling against the faulty version")
        .assert_says("cannot find symbol: method added()")
        .assert_says("The fault is not detected.");
    trial(&project, "--tests suite --fixed-rev HEAD --faulty-rev HEAD~1 --sources src/main/java")
        .assert_says("2 tests detecting the fault");
    trial(&project, "--tests only --fixed-rev nope --faulty-rev HEAD")
        .assert_code(2)
        .assert_says("`nope` is no revision");
    assert_eq!(git("status --porcelain"), "");
}

#[test]
fn a_study_is_sharded_and_resumed() {
    let csv = "id,classes,fixed_classpath,faulty_classpath\nreal,Gate,new,old\nsame,Gate,new,new\n";
    let project = versions().with("faults.csv", csv);
    let study = "--faults faults.csv --budget 600evals";
    let first =
        trial(&project, &format!("{study} --shard 1/2 --format json")).assert_code(0).json();
    assert_eq!((&first["faults_detected"], &first["runs_missing"]), (&json!(1), &json!(1)));

    // As if another machine had done the other shard.
    let stored = project.read("result-v1.json");
    project.write("trial-results/same/dynamosa-all-600evals-seed1/result.json", stored);
    let second = trial(&project, study);
    assert_eq!(second.assert_code(0).stderr, "", "nothing is left to run");
    second
        .assert_says("|    real | 600evals | 100% |")
        .assert_says("| average | 600evals |  50% |");

    trial(
        &project,
        &format!("{study} --criteria all --criteria line,branch --seeds 2 --table-only"),
    )
    .assert_says("|    same | 600evals |   0% |           ? |")
    .assert_says("left out of the table: 6");
    project.write("faults.csv", csv.replace("new,new", "new,old"));
    trial(&project, study)
        .assert_code(2)
        .assert_says("other versions or classes than the CSV has now");
}
