package greenrot.worker.run;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/** Ends the tests that fuel cannot: those that wait, and those that spin inside the JDK. */
public final class Watchdog {
  private static final long TICK_MILLIS = 25;
  private static final int TICKS_WAITING = 4;
  private static final int TICKS_BEFORE_TIMING = 20;
  private static final int TICKS_AT_MOST = 800;
  private static final long CPU_NANOS = 2_000_000_000L;

  private Watchdog() {}

  /** Watches until the thread ends. It judges by CPU time, so a busy machine changes nothing. */
  public static void watch(Thread thread, Supplier<Executor> executors)
      throws InterruptedException, IOException {
    Object last = null;
    int ticks = 0;
    int waiting = 0;
    long cpuAtFirst = 0;
    while (thread.isAlive()) {
      thread.join(TICK_MILLIS);
      Executor executor = executors.get();
      Object test = executor == null ? null : executor.current();
      if (test == null || test != last) {
        last = test;
        ticks = 0;
        waiting = 0;
        continue;
      }
      if (thread.getState() != Thread.State.RUNNABLE && ++waiting >= TICKS_WAITING) {
        executor.interrupt(test, thread);
      }
      if (++ticks == TICKS_BEFORE_TIMING) {
        cpuAtFirst = cpuTime(thread);
      } else if (ticks > TICKS_AT_MOST
          || waiting > TICKS_BEFORE_TIMING
          || ticks > TICKS_BEFORE_TIMING && cpuTime(thread) - cpuAtFirst > CPU_NANOS) {
        executor.giveUp(test);
      }
    }
  }

  // `threadId`, which replaces `getId`, is not in Java 8.
  @SuppressWarnings("deprecation")
  private static long cpuTime(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
  }
}
