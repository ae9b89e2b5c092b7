import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;

import org.junit.ComparisonFailure;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.ExpectedException;

public class TillTest {
  private static final boolean PRINTER = Boolean.getBoolean("printer");

  @Rule public final ExpectedException thrown = ExpectedException.none();

  private final Till till = new Till();

  @Test
  public void forcedFailures() {
    try {
      till.charge(1);
    } catch (IllegalStateException e) {
      assertFalse("unexpected " + e, /* never */ true);
    } catch (IllegalArgumentException e) {
      assertNull(e);
    } catch (RuntimeException e) {
      assert false : e;
    }
  }

  @Test
  public void handlerWouldMissFail() {
    try {
      if (till.charge(1) != 1) assertEquals("a", "b");
    } catch (ComparisonFailure e) {
      till.charge(2);
    }
  }

  @Test
  public void earlyReturn() {
    if (!PRINTER) {
      // Nothing to print on.
      return;
    }
    assertEquals(2, till.charge(1));
  }

  @Test
  public void earlyReturnAfterALogLine() {
    if (System.getProperty("a\\b") == null) {
      System.out.println("no printer");
      return;
    }
    assertEquals(2, till.charge(1));
  }

  @Test
  public void wholeBody() {
    if (PRINTER) {
      // Charge first.
      till.charge(1);
      assertEquals(1, till.log.size());
    }
  }

  @Test(expected = IllegalArgumentException.class, timeout = 60000)
  public void expectedByAnnotation() {
    till.charge(1);
    till.charge(-1);
    assertEquals(2, till.log.size());
  }

  @Test(expected = IllegalArgumentException.class)
  public void expectedOfAChangingVariable() {
    int amount = 1;
    amount -= 2;
    till.charge(amount); // throws
    assertEquals(1, till.log.size());
  }

  @Test(expected = IllegalArgumentException.class)
  public void variableWasNeverBound() {
    int amount = till.charge(-1);
    assertEquals(-1, amount);
  }

  @Test
  public void expectedByRule() {
    thrown.expect(IllegalArgumentException.class);
    thrown.expectMessage("negative");
    till.charge(-1);
    assertEquals(1, till.log.size());
  }

  @Test
  public void silenced() {
    try {
      Till other = new Till();
      other.charge(-1);
      assertEquals(1, other.log.size());
    } catch (IllegalArgumentException e) {
      // Expected.
    }
  }

  @Test
  public void handlerTakesEverything() {
    try {
      till.charge(1);
    } catch (Throwable t) {
      assertEquals("negative amount", t.getMessage());
    }
  }

  @Test
  public void anonymousListener() {
    till.subscribe(new Till.Listener() {
      public void charged(int amount) {
        assertEquals(1, amount);
      }
    });
    till.charge(1);
  }

  @Test
  public void labelledLoops() {
    outer:
    for (int i = 0; i < 2; i++)
      for (int refund : till.refunds())
        assertEquals(i, refund);
  }

  @Test
  public void failureInAThread() throws InterruptedException {
    Thread thread = new Thread(new Runnable() {
      public void run() {
        assertEquals(2, till.charge(1));
      }
    });
    thread.start();
    thread.join();
  }

  @Test
  public void alwaysTrue() {
    assertNotNull(till.charge(1) == 1);
    assertNotNull(till.toString(), "no name");
  }

  public void testForgotItsAnnotation() {
    assertEquals(1, till.charge(1));
  }
}
