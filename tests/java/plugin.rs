//! The Maven plug-in, packed by its script and declared with the lines that the manual shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::jdk::{QUICK_START, assert_exact};
use crate::support::{Finished, Project, repository, run, tool};

const CART: &str = "cart/src/test/java/cart/CartTest.java";
const NEW_TEST: &str = "cart/src/test/java/cart/NewTest.java";

/// A local repository with a freshly packed plug-in. It shares only downloads with the user's.
static LOCAL_REPOSITORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let local = Path::new(env!("CARGO_TARGET_TMPDIR")).join("maven-repository");
    let users = std::env::home_dir().unwrap().join(".m2/repository");
    fs::remove_dir_all(&local).ok();
    fs::create_dir_all(&local).unwrap();
    for group in fs::read_dir(users).into_iter().flatten().map(Result::unwrap) {
        if !["greenrot", "example", ".cache"].iter().any(|it| group.file_name() == *it) {
            std::os::unix::fs::symlink(group.path(), local.join(group.file_name())).unwrap();
        }
    }
    let mut pack = Command::new(repository().join("scripts/pack-maven"));
    run(with_maven(pack.arg(env!("CARGO_BIN_EXE_greenrot")), &local)).assert_code(0);
    local
});

fn with_maven<'a>(command: &'a mut Command, local: &Path) -> &'a mut Command {
    let options = format!("{QUICK_START} -Dmaven.repo.local={}", local.display());
    command.env("JAVA_HOME", tool("java/jdk17")).env("MAVEN_OPTS", options)
}

fn mvn(project: &Project, arguments: &[&str]) -> Finished {
    run(with_maven(project.command("mvn").arg("-B").args(arguments), &LOCAL_REPOSITORY))
}

fn greenrot(project: &Project, arguments: &[&str]) -> Finished {
    run(with_maven(&mut project.greenrot(arguments), &LOCAL_REPOSITORY))
}

/// The manual's XML: the plug-in, then its configuration for a baseline.
fn manual_block(position: usize) -> String {
    let page = fs::read_to_string(repository().join("docs/maven.md")).unwrap();
    page.split("```xml").nth(position + 1).unwrap().split("```").next().unwrap().to_owned()
}

fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "no {old:?} in {path}");
    project.write(path, text.replacen(old, new, 1));
}

fn with_plugin(project: Project) -> Project {
    edit(&project, "pom.xml", "<plugins>", &format!("<plugins>{}", manual_block(0)));
    project
}

fn test_with(body: &str) -> String {
    format!(
        "package cart;\nimport static org.junit.jupiter.api.Assertions.*;\n\
         class NewTest {{ @org.junit.jupiter.api.Test void it() {{\n{body}\n}} }}"
    )
}

#[test]
fn a_team_adopts_it_in_a_build_with_modules_failsafe_and_jacoco() {
    let project = with_plugin(Project::named("my shop's #1").with_sample("java-modules"));
    let built = mvn(&project, &["verify", "-T2", "-Ddb.password=hunter22"]);
    built.assert_code(1).assert_says("greenrot has findings").assert_says(&format!("{CART}:11"));
    assert_eq!(built.stdout.matches("Running cart.CartTest").count(), 1, "{}", built.stdout);
    assert!(!built.stderr.contains("Picked up"), "{}", built.stderr);
    let coverage = project.read("cart/target/site/jacoco/jacoco.csv");
    assert!(coverage.contains(",Cart,0,"), "JaCoCo missed instructions:\n{coverage}");

    let report = greenrot(&project, &["report", "--format", "json"]);
    assert_exact(&project, &report);
    assert_eq!(report.outcome("till.TillIT#sendsNoReceipt"), "passed");
    assert_eq!(report.json()["command"], serde_json::json!(["mvn", "-Ddb.password=***", "verify"]));

    // In a build of some modules, only the new finding counts, and no line of the baseline is stale.
    greenrot(&project, &["report", "--write-baseline", "greenrot-baseline.jsonl"]).assert_code(0);
    edit(&project, "pom.xml", "</extensions>", &format!("</extensions>{}", manual_block(1)));
    project.write(NEW_TEST, test_with("for (String it : new Cart().lines()) assertNotNull(it);"));
    let to_file = ["-Dgreenrot.format=json", "-Dgreenrot.output=target/new/report.json"];
    let some_modules = ["verify", "-pl", "cart", "-am", "-Djacoco.skip", "-DargLine="];
    mvn(&project, &[&some_modules[..], &to_file].concat()).assert_code(1);
    let stdout = project.read("target/new/report.json");
    let report = Finished { code: 1, stdout, stderr: String::new() };
    let new = format!("{NEW_TEST}:4 fully-rotten empty-loop error");
    assert_eq!(report.findings(), BTreeSet::from([new]));
    assert_eq!(report.json()["notices"], serde_json::json!([]));

    // In a module's own folder, the baseline and the report's paths are still the top folder's.
    let built = mvn(&project, &["verify", "-f", "cart", "-Djacoco.skip", "-DargLine="]);
    built.assert_code(1).assert_says(&format!("--> {NEW_TEST}:4")).assert_says("accepted: 1");
}

/// Its one module has a literal `argLine`, and does not inherit from the POM with the plug-in.
fn shop() -> Project {
    with_plugin(Project::sample("java-plugin"))
}

#[test]
fn a_baseline_is_written_and_fix_works_on_the_run() {
    let project = shop();
    mvn(&project, &["test", "greenrot:check", "-Dgreenrot.writeBaseline=greenrot-baseline.jsonl"])
        .assert_code(0)
        .assert_says("wrote 1 line")
        .assert_says("pass `-Dgreenrot.baseline=greenrot-baseline.jsonl`");
    assert_eq!(project.read("greenrot-baseline.jsonl").lines().count(), 2);
    project.write("greenrot.toml", "baseline = 'greenrot-baseline.jsonl'");
    let kept = project.last_run();

    // A build that fails leaves the last run current.
    mvn(&project, &["verify", "-Dshop.broken"])
        .assert_code(1)
        .assert_says("checked nothing, because the build failed first");
    assert_eq!(project.last_run(), kept);
    assert_eq!(greenrot(&project, &["report"]).assert_code(0).stderr, "");

    // If the plug-in judged this build too, Maven would fail, and `check` would exit with 3.
    project.write("greenrot.toml", "");
    let wrapped = greenrot(&project, &["check", "--format", "json", "--", "mvn", "-B", "verify"]);
    assert_exact(&project, &wrapped);
    wrapped.assert_says("The greenrot command is running this build");
    project.set_last_run(kept);
    greenrot(&project, &["fix", "--wake"]).assert_code(1).assert_says("0 passing, 1 failing");
}

#[test]
fn a_build_that_it_cannot_check_says_why() {
    let project = shop();
    let no_match = ["verify", "-Dtest=None", "-Dsurefire.failIfNoSpecifiedTests=false"];
    for (arguments, code, message) in [
        (&["verify", "-DskipTests"][..], 0, "checked nothing, because the tests are skipped"),
        (&["verify", "-Dgreenrot.skip"], 0, "checked nothing, because it is skipped"),
        (&no_match, 0, "checked nothing, because no tests ran"),
        (&["verify", "-DforkCount=0"], 1, "set forkCount to 1 or more"),
        (&["verify", "-Dos.arch=sparc"], 1, "carries no binary for linux-sparc"),
        (&["verify", "-Dgreenrot.executable=bin/absent"], 1, "bin/absent"),
        (&["verify", "-Dgreenrot.baseline=absent.jsonl"], 1, "absent.jsonl"),
    ] {
        mvn(&project, arguments).assert_code(code).assert_says(message);
    }
    let tested = mvn(&project, &["test"]);
    assert!(!tested.assert_code(0).stdout.contains("greenrot"), "{}", tested.stdout);
    assert!(!project.state("last-run.json").exists());
}
