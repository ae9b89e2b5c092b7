//! Suites against a fixed and a faulty version.

use serde_json::{Value, json};

use crate::harness::{compile, git, greenrot};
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
    let git = |words: &str| git(&project, words);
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
fn an_experiment_is_sharded_and_resumed() {
    let csv = "id,classes,fixed_classpath,faulty_classpath\nreal,Gate,new,old\nsame,Gate,new,new\n";
    let project = versions().with("faults.csv", csv);
    let experiment = "--faults faults.csv --budget 600evals --exhaustive";
    let first =
        trial(&project, &format!("{experiment} --shard 1/2 --format json")).assert_code(0).json();
    assert_eq!((&first["faults_detected"], &first["runs_missing"]), (&json!(1), &json!(1)));

    // As if another machine had done the other shard.
    let stored = project.read("result-v1.json");
    project.write("trial-results/same/dynamosa-all-600evals-seed1/result.json", stored);
    let second = trial(&project, experiment);
    assert_eq!(second.assert_code(0).stderr, "", "nothing is left to run");
    second
        .assert_says("|    real | 600evals | 100% |")
        .assert_says("| average | 600evals |  50% |");

    trial(
        &project,
        &format!("{experiment} --criteria all --criteria line,branch --seeds 2 --table-only"),
    )
    .assert_says("|    same | 600evals |   0% |           ? |")
    .assert_says("left out of the table: 6");
    project.write("faults.csv", csv.replace("new,new", "new,old"));
    trial(&project, experiment)
        .assert_code(2)
        .assert_says("other versions or classes than the CSV has now");
}

const ODD_TESTS: &str = r#"
import static org.junit.jupiter.api.Assertions.assertTrue;
import java.io.File;
import org.junit.jupiter.api.Test;

class OddTest {
    @Test void hangs() throws Exception {
        if (!Gate.admits(18) && new File("hung").createNewFile()) Thread.sleep(99_000);
    }
    @Test void flickers() throws Exception { assertTrue(Gate.admits(18) || !new File("failed").createNewFile()); }
    @Test void stubbed() { new Newer(); }
    @Test void plain() { assertTrue(Gate.admits(30)); }

    static class Newer { String name = Gate.added(); }
}
"#;

/// The test hangs only the first time, since each hang takes 20 s.
#[test]
fn a_hang_or_a_failure_that_does_not_repeat_is_unstable() {
    let project = versions().with("odd/OddTest.java", ODD_TESTS);
    let report =
        trial(&project, "--tests odd --fixed new --faulty old --no-guard --format json").json();
    let expected = [
        "OddTest#plain passes -",
        "OddTest#stubbed does-not-compile -",
        "OddTest#flickers unstable assertion",
        "OddTest#hangs unstable timed-out",
    ];
    assert_eq!(
        (verdicts(&report), &report["detected"]),
        (expected.map(String::from).to_vec(), &json!(false))
    );
}

#[test]
fn an_experiment_is_seeded_only_from_the_faulty_commit() {
    let gate = |answer: u8| {
        format!(
            "public class Gate {{ public static int open(String key) {{ \
         return key.hashCode() == -1_012_222_381 ? {answer} : 0; }} }}"
        )
    };
    let test = r#"class T { void t() { Gate.open("online"); } }"#;
    let project = Project::empty().with("tests/notes.txt", "nothing");
    git(&project, "init");
    for (answer, file) in [(1, "tests/none.txt"), (2, "tests/T.java"), (3, "tests/none.txt")] {
        project.write("src/Gate.java", gate(answer));
        project.write(file, if answer == 2 { test } else { "none" });
        git(&project, "add .");
        git(&project, "commit -m next");
    }
    let rows = "with-the-fix,Gate,HEAD~1,HEAD~2\nbefore-the-fix,Gate,HEAD,HEAD~1\n";
    project.write("faults.csv", format!("id,classes,fixed_commit,faulty_commit\n{rows}"));
    let experiment =
        "--faults faults.csv --sources src --criteria branch --budget 100evals --seed-from";
    let report =
        trial(&project, &format!("{experiment} tests --format json")).assert_code(0).json();
    assert_eq!([&report["cells"][0]["detections"], &report["cells"][1]["detections"]], [0, 1]);
    trial(&project, &format!("{experiment} ../tests"))
        .assert_code(2)
        .assert_says("inside the project");
}
