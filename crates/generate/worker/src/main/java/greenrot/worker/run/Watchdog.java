package greenrot.worker.run;

import greenrot.worker.wire.Refusal;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Stops the tests that fuel cannot stop: those that wait, or loop inside the JDK. */
public final class Watchdog {
  private static final long TICK_MILLIS = 25;
  private static final int TICKS_WAITING = 4;
  private static final int TICKS_BEFORE_TIMING = 20;
  private static final int TICKS_AT_MOST = 800;
  private static final long CPU_NANOS = 2_000_000_000L;
  private static final int TICKS_WAITING_TO_INITIALISE = 200;
  private static final int TICKS_TO_INITIALISE = 4800;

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

  /** Runs a static initialiser, and gives up after 5 s of waiting or 2 minutes in all. */
  public static void initialise(String name, ClassLoader loader) throws ClassNotFoundException {
    FutureTask<Class<?>> task = new FutureTask<>(() -> Class.forName(name, true, loader));
    Thread thread = new Thread(task, "main");
    thread.start();
    try {
      for (int ticks = 0, waiting = 0; !task.isDone(); ticks++) {
        thread.join(TICK_MILLIS);
        waiting += thread.getState() == Thread.State.RUNNABLE ? 0 : 1;
        if (waiting > TICKS_WAITING_TO_INITIALISE || ticks > TICKS_TO_INITIALISE) {
          throw new Refusal(
              "`" + name + "` cannot be initialised: its static initialiser does not end");
        }
      }
      task.get();
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof Error) {
        throw (Error) failed.getCause();
      }
      throw new ClassNotFoundException(name, failed);
    } catch (InterruptedException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  // `threadId`, which replaces `getId`, is not in Java 8.
  @SuppressWarnings("deprecation")
  private static long cpuTime(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
  }
}
