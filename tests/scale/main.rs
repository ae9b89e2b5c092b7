//! Sources at and beyond the limits, long loops, and the caches. Timings are in `benches/`.

#![cfg(unix)]

mod caches;
mod limits;
mod loops;
#[path = "../support/mod.rs"]
mod support;

use support::Project;

const ROTTEN_PYTHON: &str = "\
def test_rotten():
    for item in []:
        assert item  # expect: fully-rotten empty-loop error
";

const ROTTEN_JAVA: &str =
    "for (int it : new int[0]) assertEquals(1, it); // expect: fully-rotten empty-loop error\n";

fn java_class(name: &str, test_body: &str) -> String {
    format!(
        "import static org.junit.Assert.*;\n\
         public class {name} {{ @org.junit.Test public void test() {{\n{test_body}\n}} }}\n"
    )
}

fn rotten_java_project() -> Project {
    Project::empty().with("test/RottenTest.java", java_class("RottenTest", ROTTEN_JAVA))
}
