package greenrot.worker.run;

import greenrot.worker.guard.Guard;
import greenrot.worker.mock.Mocks;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.World;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Where one test at a time runs: sets the scene before it, and clears up after it. */
final class Stage {
  private static final int MOST_THREADS = 200;

  /** The action that the guard stopped in the last test, or null. */
  String denied;

  volatile Execution running;
  private final Set<Thread> idleThreads = new HashSet<>();
  private volatile boolean interrupted;

  /** Runs the test and settles how it ended. Its objects stay until `clear`. */
  void play(Execution execution, int world, Runnable afterEach) {
    World.enter(world);
    Fuel.fill();
    running = execution;
    execution.run(afterEach);
    denied = Guard.takeDenied();
    if (denied != null) {
      execution.ending = Execution.Ending.BLOCKED;
    } else if (interrupted) {
      execution.ending = Execution.Ending.HUNG;
    } else if (Fuel.isSpent()) {
      execution.ending = Execution.Ending.OUT_OF_FUEL;
    } else if (!Statics.isSound() && execution.ending != Execution.Ending.FAILED) {
      execution.ending = Execution.Ending.UNSOUND;
    }
  }

  /** Says whether static state had to be restored. */
  boolean clear(boolean keepStatics) {
    Execution execution = running;
    stopThreads();
    synchronized (this) {
      running = null;
      interrupted = false;
      Thread.interrupted();
    }
    Arrays.fill(execution.values, null);
    Mocks.reset();
    Guard.sweep();
    return !keepStatics && Statics.reset();
  }

  boolean isCrowded() {
    return idleThreads.size() > MOST_THREADS;
  }

  /** Interrupts the test's threads, and remembers the ones that survive, such as a pool's. */
  private void stopThreads() {
    if (Thread.activeCount() <= 1 + idleThreads.size()) {
      return;
    }
    Thread[] threads = new Thread[Thread.activeCount() + 8];
    Fuel.drain();
    for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
      if (thread != Thread.currentThread() && idleThreads.add(thread)) {
        thread.interrupt();
        try {
          thread.join(20);
        } catch (InterruptedException byTheWatchdog) {
          break;
        }
      }
    }
    idleThreads.removeIf(thread -> !thread.isAlive());
    Fuel.fill();
  }

  synchronized void interrupt(Object test, Thread thread) {
    if (running == test) {
      interrupted = true;
      thread.interrupt();
    }
  }
}
