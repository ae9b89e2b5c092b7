//! What goes wrong must cost as little as it can, and must never turn into a finding.

use std::time::{Duration, SystemTime};

use crate::jdk::{CONSOLE, JUNIT4, Jdk, not_observed};
use crate::support::{Finished, Project, run};

const ROTTEN: &str = "for (char each : \"\".toCharArray()) assertEquals('a', each); // expect: fully-rotten empty-loop error";

fn class(name: &str, members: &str) -> String {
    format!(
        "import static org.junit.Assert.*;\nimport org.junit.*;\n\n\
         @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)\n\
         public class {name} {{\n{members}\n}}\n"
    )
}

fn test(name: &str, body: &str) -> String {
    format!("  @Test\n  public void {name}() throws Exception {{\n    {body}\n  }}\n")
}

/// A project with `RottenTest`, whose finding must survive whatever else is in it.
fn beside_a_rotten_test(name: &str, members: &str) -> (Project, Jdk) {
    let project = Project::empty()
        .with("test/RottenTest.java", class("RottenTest", &test("rotten", ROTTEN)))
        .with(&format!("test/{name}.java"), class(name, members));
    (project, Jdk::new(17, &["junit4"]))
}

#[track_caller]
fn assert_not_observed(finished: &Finished, subject: &str, cause: &str) {
    let causes = not_observed(finished);
    assert!(causes.get(subject).is_some_and(|it| it.contains(cause)), "{causes:#?}");
}

/// The marked findings are there, and beside them only the error that `path` was not observed.
#[track_caller]
fn assert_scores_but_for(project: &Project, finished: &Finished, path: &str) {
    let mut expected = project.expected();
    expected.insert(format!("{path}:1 not-observed unwatched-file error"));
    assert_eq!(finished.findings(), expected);
}

#[test]
fn a_test_that_halts_the_jvm_loses_only_itself() {
    let members = test("a", ROTTEN)
        + &test("b", "Runtime.getRuntime().halt(0);\n    assertEquals(1, \"\".length());");
    let (project, jdk) = beside_a_rotten_test("HaltTest", &members);
    let finished = jdk.compile(&project, &[]).check(&project, &[JUNIT4, "RottenTest", "HaltTest"]);
    assert_scores_but_for(&project, &finished, "test/HaltTest.java");
    assert_not_observed(&finished, "HaltTest#b", "ended before the test did");
}

#[test]
fn a_method_too_large_for_probes_loses_only_itself() {
    let members = test("huge", &"assertTrue(yes);\n".repeat(9000))
        + &test("small", ROTTEN)
        + "static boolean yes = true;";
    let (project, jdk) = beside_a_rotten_test("HugeTest", &members);
    let finished = jdk.compile(&project, &[]).check(&project, &[JUNIT4, "RottenTest", "HugeTest"]);
    assert_scores_but_for(&project, finished.assert_code(1), "test/HugeTest.java");
    assert_eq!(finished.outcome("HugeTest#huge"), "passed");
    finished.assert_says("too large for the JVM");
}

#[test]
fn a_stale_or_unreadable_class_is_not_judged() {
    let sound = "assertEquals(0, \"\".length());";
    let (project, jdk) = beside_a_rotten_test("StaleTest", &test("edited", sound));
    let check = || jdk.check(&project, &[JUNIT4, "RottenTest", "StaleTest"]);
    let path = "test/StaleTest.java";
    let edit = |body: &str, time: SystemTime| {
        project.write(path, class("StaleTest", &test("edited", body)));
        std::fs::File::options()
            .write(true)
            .open(project.root.join(path))
            .unwrap()
            .set_modified(time)
            .unwrap();
    };
    jdk.compile(&project, &[]);
    let (earlier, later) = (
        SystemTime::now() - Duration::from_secs(600),
        SystemTime::now() + Duration::from_secs(600),
    );
    for (body, time, cause) in [
        (sound, later, "newer than its class file"),
        (&format!("{sound} assertNull(\"\".intern());"), earlier, "does not match its source"),
        ("assertEquals(0, ;", earlier, "could not be parsed as Java, at line 8"),
    ] {
        edit(body, time);
        let finished = check();
        assert_scores_but_for(&project, finished.assert_code(1), path);
        assert_not_observed(&finished, path, cause);
    }
}

#[test]
fn with_no_line_numbers_nothing_is_observed() {
    let (project, jdk) = beside_a_rotten_test("OtherTest", "");
    let finished = jdk.compile(&project, &["-g:none"]).check(&project, &[JUNIT4, "RottenTest"]);
    finished.assert_code(2).assert_says("compiled without line numbers");
}

#[test]
fn a_command_that_runs_no_test_names_the_likely_cause() {
    let (project, jdk) =
        beside_a_rotten_test("OtherTest", "public static void main(String[] none) {}");
    jdk.compile(&project, &[]);
    jdk.check(&project, &["-version"])
        .assert_code(2)
        .assert_says("loaded no class of the test code");
    jdk.check(&project, &["OtherTest"])
        .assert_code(2)
        .assert_says("neither JUnit nor TestNG ran a test");
}

#[test]
fn a_file_with_no_code_does_not_take_the_hits_of_the_next() {
    let (project, jdk) =
        beside_a_rotten_test("SoundTest", &test("sound", "assertNotNull(new Simple());"));
    project.write("test/Simple.java", "class Simple {}");
    let finished = jdk.compile(&project, &[]).check(&project, &[JUNIT4, "RottenTest", "SoundTest"]);
    project.assert_scores(finished.assert_code(1));
}

#[test]
fn assert_without_ea_cannot_fail() {
    let body = "assert \"\".length() == 1; // expect: cannot-fail disabled error";
    let (project, jdk) = beside_a_rotten_test("KeywordTest", &test("off", body));
    let finished =
        jdk.compile(&project, &[]).check(&project, &["-da", JUNIT4, "RottenTest", "KeywordTest"]);
    project.assert_scores(finished.assert_code(1));
}

#[test]
fn a_test_that_watches_its_surroundings_sees_nothing_of_the_agent() {
    let child = r#"Process child = new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-version").start();
    assertFalse(new String(child.getErrorStream().readAllBytes()).contains("greenrot"));"#;
    let members = "assertEquals(4, NosyTest.class.getDeclaredMethods().length);\n    assertEquals(0, NosyTest.class.getDeclaredFields().length);";
    let forbidding = r#"System.setSecurityManager(new SecurityManager() {
      public void checkPermission(java.security.Permission wanted) {
        if (wanted.getName().contains("greenrot")) super.checkPermission(wanted);
      }
    });
    assertNotNull(Class.forName("RottenTest"));
    System.setSecurityManager(null);"#;
    let isolated = r#"java.net.URL[] here = {new java.io.File("target").toURI().toURL()};
    ClassLoader blind = new java.net.URLClassLoader(here, null) {
      protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
        return name.startsWith("java.lang.") ? super.loadClass(name, link) : findClass(name);
      }
    };
    assertNotNull(blind.loadClass("NosyTest$Guest").getConstructor().newInstance());"#;
    let tests = [
        test("child", child),
        test("members", members),
        test("forbidding", forbidding),
        test("isolated", isolated),
    ];
    let (project, jdk) = beside_a_rotten_test(
        "NosyTest",
        &(tests.concat() + "public static class Guest { public Guest() {} }"),
    );
    let command = jdk.compile(&project, &[]).command(&[JUNIT4, "NosyTest"]);
    let again = jdk.command(&[JUNIT4, "RottenTest"]);
    let lines = [command, again].map(|it| shlex::try_join(it.iter().map(String::as_str)).unwrap());
    project.write("run.sh", lines.join(" &&\n"));
    let finished = project.check(["sh", "run.sh"]);
    project.assert_scores(finished.assert_code(1));
    assert_eq!(not_observed(&finished).into_keys().collect::<Vec<_>>(), ["NosyTest$Guest"]);
}

#[test]
fn sources_in_other_encodings_and_line_ends() {
    let source = |name: &str| class(name, &format!("  // café\n{}", test("rotten", ROTTEN)));
    let latin: Vec<u8> =
        source("LatinTest").replace('\n', "\r\n").chars().map(|it| it as u8).collect();
    let project = Project::empty()
        .with("test/LatinTest.java", latin)
        .with("test/MacTest.java", source("MacTest").replace('\n', "\r"));
    let jdk = Jdk::new(17, &["junit4"]);
    let finished = jdk
        .compile(&project, &["-encoding", "ISO-8859-1"])
        .check(&project, &[JUNIT4, "LatinTest", "MacTest"]);
    let expected = ["Latin", "Mac"]
        .map(|name| format!("test/{name}Test.java:9 fully-rotten empty-loop error"));
    assert_eq!(finished.findings(), expected.into());
}

#[test]
fn a_junit_4_test_without_the_vintage_engine_is_never_run() {
    let forgotten = class("ForgottenTest", &test("old", "assertEquals(1, \"\".length());"))
        .replace("Test {", "Test { // expect: never-run not-collected error");
    let project = Project::empty().with("pom.xml", pom_without_vintage());
    project.write("src/test/java/ForgottenTest.java", forgotten);
    let current =
        "class CurrentTest { @org.junit.jupiter.api.Test void runs() { assert \"\".isEmpty(); } }";
    project.write("src/test/java/CurrentTest.java", current);
    let mut command =
        project.greenrot(&["check", "--format", "json", "--", "mvn", "-B", "-q", "test"]);
    let finished = run(command.env("MAVEN_OPTS", crate::jdk::QUICK_START));
    project.assert_scores(finished.assert_code(1));
    finished.assert_says("no vintage engine");

    // With the engine there, a filter may be why it did not run.
    let jdk = Jdk::new(17, &["junit5"]);
    std::fs::remove_dir_all(project.root.join("target")).unwrap();
    let filtered = [&CONSOLE[..], &["--exclude-engine=junit-vintage"]].concat();
    assert!(
        jdk.compile(&project, &[]).check(&project, &filtered).assert_code(0).findings().is_empty()
    );
}

fn pom_without_vintage() -> String {
    let pom = Project::sample("java").read("pom.xml");
    pom.lines().filter(|line| !line.contains("vintage")).collect::<Vec<_>>().join("\n")
}
