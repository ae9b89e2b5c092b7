//! JUnit and TestNG, under Maven, Gradle and a plain `java` command.

use crate::support::gradle::GradleBuild;
use crate::support::jdk::{CONSOLE, JUNIT4, Jdk, QUICK_START};
use crate::support::{Project, run, tool};
use crate::{assert_scores, mutating, verdicts};

const TEST_PATH: &str = "src/test/java/till/TillTest.java";

/// The tests of the till, with a framework's imports and its annotation for a class's set-up.
fn tests(imports: &str, set_up: &str) -> String {
    format!(
        "package till;\n{imports}\npublic class TillTest {{\n\
         static Till till;\n\
         @{set_up} public static void open() {{ till = Till.open(); till.journal.clear(); }}\n\
         @Test public void total() {{ assert till.total(3, 2) == 6 && till.journal.contains(\"sold\"); }}\n\
         @Test public void rate() {{ assert till.rate(7) == 1.0; till.grid(2); }}\n\
         @Test public void compares() {{ assert till.byLength().compareTo(\"four\") == 3; }}\n}}\n"
    )
}

fn till(imports: &str, set_up: &str) -> Project {
    Project::sample("pseudo-frameworks").with(TEST_PATH, tests(imports, set_up))
}

#[test]
fn the_shared_cases_under_maven_in_a_folder_with_an_awkward_name() {
    let project = Project::named("my depot's #1").with_sample("pseudo-java");
    let mut command = mutating(&project, &[], &["mvn", "-B", "-q", "test"]);
    let finished = run(command.env("JAVA_HOME", tool("java/jdk17")).env("MAVEN_OPTS", QUICK_START));
    assert_scores(&project, &finished);
    assert_eq!(
        finished.json()["findings"][1]["tests"][0],
        "depot.StockTest#summaryLeavesTheStockAlone"
    );
}

#[test]
fn each_framework_from_jdk_8_to_25() {
    let testng =
        ["org.testng.TestNG", "-usedefaultlisteners", "false", "-testclass", "till.TillTest"];
    for (version, jars, imports, set_up, arguments) in [
        (8, "junit4", "import org.junit.*;", "BeforeClass", &[JUNIT4, "till.TillTest"][..]),
        (8, "testng6", "import org.testng.annotations.*;", "BeforeClass", &testng),
        (17, "testng7", "import org.testng.annotations.*;", "BeforeClass", &testng),
        (25, "junit6", "import org.junit.jupiter.api.*;", "BeforeAll", &CONSOLE),
    ] {
        let (project, jdk) = (till(imports, set_up), Jdk::new(version, &[jars]));
        // Without line numbers, the agent tells overloads apart by their parameters.
        jdk.compile(&project, &[if version == 8 { "-g:none" } else { "-g" }]);
        assert_scores(&project, &run(&mut mutating(&project, &[], &jdk.command(arguments))));
    }
}

#[test]
fn cases_that_a_mutant_renames_still_run_and_a_factory_spoils_no_other_class() {
    let code = "public class Sizes { static int large() { return 2 + Integer.signum(1); } \
                static int small() { return Integer.signum(1); } }";
    let junit = "@org.junit.runner.RunWith(org.junit.runners.Parameterized.class) public class SizesTest {\n\
        @org.junit.runners.Parameterized.Parameters(name = \"{0}\") public static Object[] all() { return new Object[] {Sizes.large()}; }\n\
        @org.junit.runners.Parameterized.Parameter public int size;\n\
        @org.junit.Test public void isThree() { Sizes.small(); assert size == 3; } }";
    let testng = "public class SizesTest { @org.testng.annotations.Test public void sizes() { Sizes.small(); assert Sizes.large() == 3; }\n\
        public static class Made { Made(int n) {} @org.testng.annotations.Test public void made() {} }\n\
        @org.testng.annotations.Factory public Object[] make() { return new Object[] {new Made(1)}; } }";
    let with_testng =
        ["org.testng.TestNG", "-usedefaultlisteners", "false", "-testclass", "SizesTest"];
    for (jars, tests, arguments) in
        [("junit4", junit, &[JUNIT4, "SizesTest"][..]), ("testng7", testng, &with_testng)]
    {
        let project = Project::empty()
            .with("src/main/java/Sizes.java", code)
            .with("src/test/java/SizesTest.java", tests);
        let jdk = Jdk::new(17, &[jars]);
        jdk.compile(&project, &[]);
        let finished = run(&mut mutating(&project, &[], &jdk.command(arguments)));
        assert_eq!(
            verdicts(&finished),
            ["Sizes.large() tested", "Sizes.small() pseudo-tested"],
            "{jars}"
        );
    }
}

#[test]
fn a_gradle_build_whose_tests_are_in_another_module() {
    let module = format!(
        "plugins {{ id 'java' }}\n\
         dependencies {{ testImplementation rootProject, fileTree('{}') }}\n\
         test {{ systemProperty 'till.mode', 'on'; environment 'TILL', 'on' }}\n",
        tool("java/jars/junit4").display()
    );
    let guard = "assert System.getProperty(\"till.mode\").equals(System.getenv(\"TILL\")); till = ";
    let project = Project::sample("pseudo-frameworks")
        .with("settings.gradle", "include 'checks'\n")
        .with("build.gradle", "plugins { id 'java' }\n")
        .with("checks/build.gradle", module)
        .with(
            &format!("checks/{TEST_PATH}"),
            tests("import org.junit.*;", "BeforeClass").replace("till = ", guard),
        );
    let build = GradleBuild::of(project);
    let finished = GradleBuild::run(&mut build.0.greenrot(&["mutate", "--format", "json"]));
    assert_scores(&build.0, &finished);
    assert_eq!(finished.json()["findings"][0]["tests"][0], "till.TillTest.total");
}

#[test]
fn a_class_that_is_older_than_its_source_is_not_judged() {
    let (project, jdk) = (till("import org.junit.*;", "BeforeClass"), Jdk::new(17, &["junit4"]));
    jdk.compile(&project, &[]);
    let path = "src/main/java/till/Till.java";
    project.write(path, "\n".repeat(100) + &project.read(path));
    let finished = run(&mut mutating(&project, &[], &jdk.command(&[JUNIT4, "till.TillTest"])));
    finished.assert_code(2).assert_says("does not match its source");
}
