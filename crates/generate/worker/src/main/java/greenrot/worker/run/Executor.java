package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.guard.Guard;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Seeds;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.Trace;
import greenrot.worker.probe.World;
import greenrot.worker.wire.Channel;
import greenrot.worker.wire.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Runs batches of tests, resetting state between them, and sends each test's outcome. */
public final class Executor {
  private static final int OBSERVE = 1;
  private static final int KEEP_STATICS = 2;
  private static final int FRESH_CLASSES = 4;
  private static final int MOST_THREADS = 200;

  private final Channel channel;
  private final Linker linker;
  private final Access access;
  private final Supplier<ClassLoader> loaders;
  private final ByteBuffer reply;
  private final Set<Thread> idleThreads = new HashSet<>();
  private volatile Execution running;
  private volatile boolean interrupted;

  public Executor(
      Channel channel, Linker linker, Access access, Supplier<ClassLoader> loaders, int probes) {
    this.channel = channel;
    this.linker = linker;
    this.access = access;
    this.loaders = loaders;
    reply = ByteBuffer.allocate(probes * 12 + (1 << 20));
    reload();
  }

  private void reload() {
    linker.use(loaders.get());
  }

  public void runBatch(ByteBuffer request) throws IOException {
    while (request.hasRemaining()) {
      int end = request.getInt();
      end += request.position();
      int flags = request.get();
      int world = request.getInt();
      if ((flags & FRESH_CLASSES) != 0) {
        reload();
      }
      run(request, flags, world);
      request.position(end);
      if (idleThreads.size() > MOST_THREADS) {
        channel.flush();
        Guard.halt(0);
      }
    }
  }

  private void run(ByteBuffer request, int flags, int world) throws IOException {
    World.enter(world);
    Fuel.fill();
    Execution execution = new Execution(request, linker);
    Observer observer = (flags & OBSERVE) == 0 ? null : new Observer(execution, access);
    running = execution;
    execution.run(observer == null ? () -> {} : observer::afterStatement);
    String denied = Guard.takeDenied();
    if (denied != null) {
      execution.ending = Execution.Ending.BLOCKED;
    } else if (interrupted) {
      execution.ending = Execution.Ending.HUNG;
    } else if (Fuel.isSpent()) {
      execution.ending = Execution.Ending.OUT_OF_FUEL;
    } else if (!Statics.isSound() && execution.ending != Execution.Ending.FAILED) {
      execution.ending = Execution.Ending.UNSOUND;
    }
    boolean counts = execution.ending.compareTo(Execution.Ending.STOPPED) <= 0;
    int shape = execution.shape();
    Map<String, Object> seen = counts && observer != null ? observe(execution, observer) : null;
    stopThreads();
    synchronized (this) {
      running = null;
      interrupted = false;
      Thread.interrupted();
    }
    Arrays.fill(execution.values, null);
    boolean changedStatics = (flags & KEEP_STATICS) == 0 && Statics.reset();
    if (seen != null && changedStatics) {
      seen.put("static_fields", Statics.changedFields());
    }
    Guard.sweep();
    if (!counts) {
      Trace.clear();
      Seeds.clear();
    }
    answer(execution, changedStatics, shape, denied, seen == null ? "" : Json.of(seen));
    if (Statics.isTangled()) {
      reload();
    }
  }

  private static Map<String, Object> observe(Execution execution, Observer observer) {
    try {
      String message = execution.ending == Execution.Ending.THREW ? observer.message() : null;
      return Json.object("notes", observer.finish(), "message", message);
    } catch (RuntimeException | Error unobservable) {
      return null;
    }
  }

  private void answer(
      Execution execution, boolean changedStatics, int shape, String denied, String observed)
      throws IOException {
    reply.clear();
    reply.put((byte) execution.ending.ordinal()).putShort((short) execution.at);
    reply.put((byte) ((changedStatics ? 1 : 0) | (World.wasConsulted() ? 2 : 0))).putInt(shape);
    if (execution.ending == Execution.Ending.THREW) {
      reply.putInt(execution.routine == null ? -1 : execution.routine.id);
      reply.put((byte) execution.exceptionKind());
      Channel.put(reply, access.nearest(execution.thrown.getClass()).getName());
    } else if (denied != null) {
      Channel.put(reply, denied);
    }
    Trace.drainTo(reply);
    Seeds.drainTo(reply);
    Channel.put(reply, observed);
    channel.send(reply.array(), reply.position());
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

  /** The running test, or null. The watchdog uses it to see whether the worker has moved on. */
  public Object current() {
    return running;
  }

  public synchronized void interrupt(Object test, Thread thread) {
    if (running == test) {
      interrupted = true;
      thread.interrupt();
    }
  }

  /** Reports a test as hung, and halts the JVM. */
  public synchronized void giveUp(Object test) throws IOException {
    if (running == test) {
      ByteBuffer hung = ByteBuffer.allocate(20);
      hung.put((byte) Execution.Ending.HUNG.ordinal()).putShort((short) running.at);
      // No flags, no shape, no probes, no seeds and nothing observed.
      hung.put((byte) 0).putInt(0).putInt(0).put((byte) 0).putInt(0);
      channel.send(hung.array(), hung.position());
      channel.flush();
      Guard.halt(0);
    }
  }
}
