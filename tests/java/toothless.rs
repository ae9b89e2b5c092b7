//! Checks that run and cannot fail, and tests that no runner collects.

use crate::support::Project;
use crate::support::jdk::{CONSOLE, JUNIT4, Jdk, assert_exact};

#[test]
fn each_family_is_found() {
    let (project, jdk) =
        (Project::sample("java-toothless"), Jdk::new(17, &["junit5", "libraries"]));
    assert_exact(&project, &jdk.compile(&project, &[]).check(&project, &CONSOLE));
}

#[test]
fn an_annotation_that_expects_any_exception_is_met_by_the_tests_own_slip() {
    let test = "\
public class SlipTest {
  int[] none = {};
  @org.junit.Test(expected = Exception.class) // expect: cannot-fail broad-raises error
  public void slip() {
    Integer.toString(none[0]);
  }
  @org.junit.Test(expected = Exception.class)
  public void sound() {
    Integer.parseInt(\"x\");
  }
}
";
    for (version, options) in [(8, &["-source", "5", "-target", "5"][..]), (25, &[])] {
        let project = Project::empty().with("src/test/java/SlipTest.java", test);
        let jdk = Jdk::new(version, &["junit4"]);
        assert_exact(
            &project,
            &jdk.compile(&project, options).check(&project, &[JUNIT4, "SlipTest"]),
        );
    }
}
