//! Assertions in loops: tried again, on another thread, and after their case has ended.

use crate::jdk::{JUNIT4, Jdk, not_observed};
use crate::support::{Finished, Project};

const LOOPS: &str = r#"import static org.junit.Assert.*;
import org.junit.*;

public class LoopTest {
  @Test public void passesOnALaterTry() {
    for (long i = 0; i < 3; i++) {
      try { assertEquals(2, i); } catch (Throwable again) {}
    }
  }
  @Test public void failsOnItsLastTry() {
    for (double i = 0; i < 3; i++) {
      try { assertTrue(i < 2); } catch (Throwable ignored) {}
    }
  }
  @Test public void startsWithItsLoop() {
    do { assertTrue("".isEmpty()); } while (!"".isEmpty());
  }
  @Test(timeout = 60000) public void runsOnAnotherThread() {
    for (int i = 0; i < 3; i++) {
      if (i > 5) assertTrue(i > 6);
    }
  }
}
"#;

/// The first case gives up on its body, which asserts only while the second case runs.
const LATE: &str = r#"import static org.junit.Assert.*;
import java.util.concurrent.Semaphore;
import org.junit.*;
import org.junit.runners.Parameterized;

@org.junit.runner.RunWith(Parameterized.class)
public class LateTest {
  static final Semaphore BEGUN = new Semaphore(0), GO = new Semaphore(0), DONE = new Semaphore(0);
  @Parameterized.Parameters public static Object[] cases() { return new Object[] {true, false}; }
  @Parameterized.Parameter public boolean isLate;
  @Rule public org.junit.rules.TestRule impatient = (body, test) -> new org.junit.runners.model.Statement() {
    public void evaluate() throws Throwable {
      if (!isLate) { body.evaluate(); return; }
      new Thread(() -> { try { body.evaluate(); } catch (Throwable e) { e.printStackTrace(); } }).start();
      BEGUN.acquire();
    }
  };
  @Test public void checks() throws Exception {
    if (isLate) { BEGUN.release(); GO.acquire(); } else { GO.release(); DONE.acquire(); }
    for (int i = 0; isLate && i < 2; i++) {
      assertTrue(i < 2);
    }
    DONE.release();
  }
}
"#;

fn check(class: &str, source: &str, options: &[&str]) -> Finished {
    let project = Project::empty().with(&format!("test/{class}.java"), source);
    Jdk::new(8, &["junit4"]).compile(&project, options).check(&project, &[JUNIT4, class])
}

#[test]
fn only_the_last_try_counts_and_a_timeouts_thread_is_the_cases_own() {
    // Class files of Java 5 have no frames, and go through another verifier.
    for release in ["5", "8"] {
        let finished = check("LoopTest", LOOPS, &["-source", release, "-target", release]);
        let report = finished.assert_code(1).json();
        let findings = report["findings"].as_array().unwrap();
        let mut accused: Vec<_> =
            findings.iter().map(|it| it["tests"][0].as_str().unwrap()).collect();
        accused.sort_unstable();
        assert_eq!(accused, ["LoopTest#failsOnItsLastTry", "LoopTest#runsOnAnotherThread"]);
        assert!(not_observed(&finished).is_empty());
    }
}

#[test]
fn a_loop_that_outlives_its_case_is_not_said_never_to_run() {
    let report = check("LateTest", LATE, &[]).assert_code(0).json();
    assert_eq!(report["findings"], serde_json::json!([]));
}
