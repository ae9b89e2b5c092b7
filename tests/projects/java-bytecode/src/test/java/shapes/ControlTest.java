package shapes;

import static org.junit.Assert.*;

import java.io.StringReader;
import java.util.*;
import org.junit.Test;

/** Control flow, in the forms that compilers fold, drop or copy. */
public class ControlTest {
  private static final boolean DEBUG = false;
  private final List<String> none = new ArrayList<>();
  private final List<Integer> some = Arrays.asList(1, 2, 3);
  private int zero;

  private static int boom() {
    throw new IllegalStateException();
  }

  @Test
  public void twoSitesOnOneLine() {
    if (zero == 0) assertEquals(0, zero); else assertEquals(1, zero); // expect: context-dependent other-branch-asserted note
  }

  @Test(expected = IllegalStateException.class)
  public void throwingStatementOnTheSameLine() {
    boom(); assertEquals(0, zero); // expect: fully-rotten after-exception error
  }

  @Test(expected = IllegalStateException.class)
  public void operandThrowsInsideAConditional() {
    assertTrue(zero > 0 || boom() > 0 ? zero > 1 : zero < 1 && some.isEmpty());
  }

  @Test(expected = ArithmeticException.class)
  public void operandThrowsWithoutACall() {
    assertEquals(
        "on many lines",
        1L,
        (long) (1 / zero));
  }

  @Test(expected = NullPointerException.class) // expect: cannot-fail broad-raises warning
  public void operandThrowsInABoxedIncrement() {
    Integer[] counts = null;
    assertNotNull(counts[0]++);
  }

  @Test
  public void constantGuard() {
    if (DEBUG) {
      assertEquals(1, zero); // expect: context-dependent environment note
    }
    assertEquals(0, zero);
  }

  @Test
  public void constantReturn() {
    if (true) return;
    assertEquals(1, zero); // expect: missed-skip early-return warning
  }

  @Test
  public void returnOnTheLineOfItsCondition() {
    if (none.isEmpty()) return;
    assertEquals("a", none.get(0)); // expect: missed-skip early-return warning
  }

  @Test
  public void returnBeforeTheIdiomThatExpectsAnException() {
    if (zero == 0) return;
    try { // expect: missed-skip early-return warning
      boom();
      fail();
    } catch (IllegalStateException expected) {
    }
  }

  @Test
  public void continueThatTheCompilerFolds() {
    for (int each : some) {
      if (each > 0 || zero > 0) continue;
      assertEquals(0, each); // expect: context-dependent branch-not-taken warning
    }
  }

  @Test
  public void labelledBreak() {
    outer:
    for (int each : some) {
      for (int other : some) {
        if (other == each) break outer;
      }
      assertEquals(0, each); // expect: context-dependent branch-not-taken warning
    }
  }

  @Test
  public void labelledBlock() {
    check: {
      if (zero == 0) break check;
      assertEquals(1, zero); // expect: context-dependent branch-not-taken warning
    }
  }

  @Test
  public void countingLoopWithoutACall() {
    for (int i = 0; i < zero; i++) assertTrue(i > 0); // expect: fully-rotten empty-loop error
  }

  @Test
  public void whileLoop() {
    Iterator<String> each = none.iterator();
    while (each.hasNext()) {
      assertNotNull(each.next()); // expect: fully-rotten empty-loop error
    }
  }

  @Test
  public void loopsThatRun() {
    int rounds = 0;
    do {
      assertTrue(rounds < 2);
    } while (++rounds < 2);
    while (true) {
      assertEquals(2, rounds);
      break;
    }
    for (Iterator<Integer> each = some.iterator(); ; each.next()) {
      assertTrue(each.hasNext());
      return;
    }
  }

  @Test(expected = IllegalStateException.class)
  public void loopBehindTheThrowingLine() {
    boom();
    while (true) {
      assertEquals(1, zero); // expect: fully-rotten after-exception error
    }
  }

  @Test
  public void waitingLoop() throws InterruptedException {
    while (zero > 0) {
      Thread.sleep(1);
      assertTrue(zero > 0); // expect: fully-rotten empty-loop note
    }
    assertEquals(0, zero);
  }

  @Test
  public void switchWithFallThrough() {
    switch ("b") {
      case "a":
        assertEquals(1, zero); // expect: context-dependent other-branch-asserted note
        break;
      case "b":
      case "c":
        assertEquals(0, zero);
      default:
        assertTrue(none.isEmpty());
    }
  }

  @Test
  public void breakInTheMiddleOfAnArm() {
    switch (zero) {
      case 0:
        if (none.isEmpty()) break;
        assertEquals("a", none.get(0)); // expect: context-dependent branch-not-taken warning
        break;
      default:
    }
  }

  @Test
  public void elseIfChain() {
    if (zero > 0) {
      none.add("positive");
    } else if (zero < 0) {
      assertEquals(-1, zero); // expect: context-dependent branch-not-taken warning
    } else {
      none.add("zero");
    }
  }

  @Test
  public void finallyRunsOnlyOnItsExceptionalCopy() {
    try {
      try {
        boom();
      } finally {
        assertEquals(0, zero);
        assertEquals(3, some.size());
      }
    } catch (IllegalStateException expected) {
      assertNull(expected.getMessage());
    }
  }

  @Test
  public void finallyAfterAReturn() {
    try {
      if (zero == 0) return;
      none.add("more");
    } finally {
      for (String each : none) assertNotNull(each); // expect: fully-rotten empty-loop error
      assertTrue(none.isEmpty());
    }
  }

  @Test
  public void resourcesAndLocks() throws Exception {
    long wide = 1;
    double wider = 2;
    try (StringReader reader = new StringReader("a")) {
      synchronized (this) {
        assertEquals('a', reader.read());
        assertEquals(wider, wide + 1, 0);
      }
    } catch (IllegalStateException | IllegalArgumentException e) {
      assertNotNull(e.getMessage()); // expect: context-dependent other-branch-asserted note
    }
  }

  @Test
  public void probeBeforeAnObjectUnderConstruction() {
    assertEquals(new StringBuilder(zero > 0 ? "a" : "b").toString(), "b");
    new StringBuilder(zero > 0 ? "a" : "b").append(1);
    assertEquals(0, zero);
  }

  @Test
  public void keyword() {
    assert zero == 0 : "never worded";
    assert true;
    for (String each : none) {
      assert !each.isEmpty(); // expect: fully-rotten empty-loop error
    }
  }

  @Test
  public void keywordInsteadOfFail() {
    if (zero > 0) {
      assert false; // expect: missed-fail constant-false warning
    }
  }

  @Test
  public void caughtExceptionIsAssertedToBeNull() {
    try {
      none.clear();
    } catch (RuntimeException e) {
      assertNull("unexpected", e); // expect: missed-fail constant-false warning
    }
  }

  @Test
  public void cannotFail() {
    assertTrue(true); // expect: cannot-fail constant note
    assertNotNull(none, "the message goes first in JUnit 4".length() > 0 ? none : null);
  }

  private static void assertNotNull(Object one, Object other) {
    org.junit.Assert.assertNotNull(one);
  }

  private static void assertNotNull(Object one) {
    org.junit.Assert.assertNotNull(one);
  }

  @Test
  public void messageAndValueAreSwapped() {
    String missing = null;
    org.junit.Assert.assertNotNull(missing, "must be there"); // expect: cannot-fail always-true error
  }

  @Test
  public void empty() {} // expect: no-assertion empty note
}
