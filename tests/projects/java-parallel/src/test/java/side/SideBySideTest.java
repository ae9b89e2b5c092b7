package side;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.*;
import org.junit.jupiter.api.*;

/** Each test waits for the others before and after its work, so all are sure to overlap. */
class SideBySideTest {
  private static final CyclicBarrier ALL = new CyclicBarrier(4);
  private static final ExecutorService SHARED = Executors.newSingleThreadExecutor();

  @BeforeEach
  @AfterEach
  void meet() throws Exception {
    ALL.await(60, TimeUnit.SECONDS);
  }

  @AfterAll
  static void stop() {
    SHARED.shutdown();
  }

  private static void allPositive(List<Integer> numbers) {
    for (int each : numbers) assertTrue(each > 0); // expect: fully-rotten empty-loop warning
  }

  @Test
  void sound() {
    allPositive(List.of(1));
  }

  @Test
  void rottenInTheSameHelper() {
    allPositive(List.of());
  }

  @Test
  void checksOnASharedThread() throws Exception {
    SHARED.submit(() -> assertEquals(1, "a".length())).get();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void rottenOnTheThreadOfATimeout() {
    List.<Integer>of().forEach(each -> assertTrue(each > 0)); // expect: fully-rotten never-called error
  }
}
