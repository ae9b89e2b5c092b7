package shapes;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assert.fail;

import java.util.concurrent.CompletableFuture;
import org.junit.Test;

/** Assertions that fail in tests that pass. */
public class FailureTest {
  private int zero;

  private static void quietly(Runnable code) {
    try {
      code.run();
    } catch (Throwable ignored) {
      // Swallows whatever comes.
    }
  }

  @Test
  public void failIsCaughtByItsOwnTry() {
    long before = System.nanoTime();
    try {
      String name = "a" + (before & 0xff);
      try {
        Long.parseLong(name, 16);
        fail("should have thrown " + name); // expect: swallowed-failure caught error
      } finally {
        zero = name.length();
      }
    } catch (Throwable expected) {
      zero = (int) before;
    }
  }

  @Test
  public void keywordIsCaught() {
    quietly(() -> { assert zero == 1; }); // expect: swallowed-failure caught error
  }

  @Test
  public void thrownErrorIsCaught() {
    quietly(() -> {
      if (zero == 0) throw new AssertionError("zero"); // expect: swallowed-failure caught error
    });
  }

  @Test
  public void onlyTheSiteThatFailedIsBlamed() {
    quietly(() -> assertThrows(AssertionError.class.getSuperclass().asSubclass(Throwable.class), () -> fail()));
    assertEquals(0, zero);
  }

  @Test
  public void failureOnAThread() throws InterruptedException {
    Thread thread = new Thread(() -> assertEquals(1, zero)); // expect: swallowed-failure other-thread error
    thread.setUncaughtExceptionHandler((where, error) -> {});
    thread.start();
    thread.join();
  }

  @Test(timeout = 60_000)
  public void theThreadOfATimeoutIsTheTestsOwn() {
    quietly(() -> assertEquals(1, zero)); // expect: swallowed-failure caught error
  }

  @Test
  public void passingOnAThread() {
    CompletableFuture.runAsync(() -> assertEquals(0, zero)).join();
  }

  @Test
  public void retry() {
    for (int attempt = 0; attempt < 3; attempt++) {
      int round = attempt;
      quietly(() -> assertTrue(round == 2));
    }
  }

  @Test
  public void namedInACatch() {
    try {
      assertEquals(1, zero);
    } catch (AssertionError expected) {
      return;
    }
    throw new IllegalStateException();
  }

  @Test(expected = AssertionError.class)
  public void namedInTheAnnotation() {
    assertEquals(1, zero);
  }
}
