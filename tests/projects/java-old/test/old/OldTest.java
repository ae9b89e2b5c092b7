package old;

import java.util.Vector;
import junit.framework.TestCase;

/** JUnit 3.8, in a flat folder, for a class file that has subroutines and no frames. */
public class OldTest extends TestCase {
  private final Vector none = new Vector();

  protected void tearDown() {
    if (!none.isEmpty()) assertNotNull(none.get(0)); // expect: context-dependent branch-not-taken note
  }

  public void testEmptyLoop() {
    try {
      for (int i = 0; i < none.size(); i++) {
        assertNotNull(none.get(i)); // expect: fully-rotten empty-loop error
      }
    } finally {
      assertTrue(none.isEmpty());
    }
  }

  public void testSwallowed() {
    try {
      assertEquals(1, none.size()); // expect: swallowed-failure caught error
    } catch (Throwable ignored) {
    }
    assertEquals(0, none.size());
  }
}
