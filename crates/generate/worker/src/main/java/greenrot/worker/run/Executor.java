package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.guard.Guard;
import greenrot.worker.probe.Seeds;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.Switch;
import greenrot.worker.probe.Trace;
import greenrot.worker.probe.World;
import greenrot.worker.wire.Channel;
import greenrot.worker.wire.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs batches of tests, and sends each test's outcome. */
public final class Executor {
  private static final int OBSERVE = 1;
  private static final int KEEP_STATICS = 2;
  private static final int FRESH_CLASSES = 4;
  private static final int ASSAY = 8;

  private final Channel channel;
  private final Linker linker;
  private final Access access;
  private final Supplier<ClassLoader> loaders;
  private final ClassValue<List<Getter>> getters;
  private final Stage stage = new Stage();
  private final int probeBytes;
  private ByteBuffer reply;

  public Executor(
      Channel channel, Linker linker, Access access, Supplier<ClassLoader> loaders, int probes) {
    this.channel = channel;
    this.linker = linker;
    this.access = access;
    this.loaders = loaders;
    getters = Getter.table(access);
    probeBytes = probes * 12 + (1 << 20);
    reply = ByteBuffer.allocate(probeBytes);
    reload();
  }

  public void reload() {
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
      if ((flags & ASSAY) == 0) {
        run(request, flags, world);
      } else {
        assay(request);
      }
      request.position(end);
      if (Statics.isTangled()) {
        reload();
      }
      if (stage.isCrowded()) {
        channel.flush();
        Guard.halt(0);
      }
    }
  }

  private Observer observer(Execution execution) {
    return new Observer(execution, access, getters);
  }

  private void run(ByteBuffer request, int flags, int world) throws IOException {
    Execution execution = new Execution(request, linker, Integer.MAX_VALUE, true);
    Observer observer = (flags & OBSERVE) == 0 ? null : observer(execution);
    stage.play(execution, world, observer == null ? () -> {} : observer::afterStatement);
    int shape = execution.shape();
    Map<String, Object> seen = execution.counts() && observer != null ? observe(observer) : null;
    boolean changedStatics = stage.clear((flags & KEEP_STATICS) != 0);
    if (seen != null && changedStatics) {
      seen.put("static_fields", Statics.changedFields());
    }
    if (!execution.counts()) {
      Trace.clear();
      Seeds.clear();
    }
    answer(execution, changedStatics, shape, seen);
  }

  private void assay(ByteBuffer request) throws IOException {
    Assay assay = new Assay(stage, linker, request);
    Map<String, Object> found = assay.run(this::observer);
    Trace.clear();
    answer(assay.original, assay.changedStatics, 0, found);
  }

  private static Map<String, Object> observe(Observer observer) {
    try {
      String message = observer.message();
      return Json.object("notes", Observer.describe(observer.finish()), "message", message);
    } catch (RuntimeException | Error unobservable) {
      return null;
    }
  }

  private void answer(
      Execution execution, boolean changedStatics, int shape, Map<String, Object> seen)
      throws IOException {
    String observed = seen == null ? "" : Json.of(seen);
    if (reply.capacity() < probeBytes + observed.length()) {
      reply = ByteBuffer.allocate(probeBytes + 2 * observed.length());
    }
    reply.clear();
    reply.put((byte) execution.ending.ordinal()).putShort((short) execution.at);
    reply.put((byte) ((changedStatics ? 1 : 0) | (World.wasConsulted() ? 2 : 0))).putInt(shape);
    if (execution.ending == Execution.Ending.THREW) {
      reply.putInt(execution.routine == null ? -1 : execution.routine.id);
      reply.put((byte) execution.exceptionKind());
      Channel.put(reply, access.nearest(execution.thrown.getClass()).getName());
    } else if (execution.ending == Execution.Ending.BLOCKED) {
      Channel.put(reply, stage.denied);
    }
    Trace.drainTo(reply);
    Seeds.drainTo(reply);
    Channel.put(reply, observed);
    channel.send(reply.array(), reply.position());
  }

  /** The running test, or null. The watchdog uses it to see whether the worker has moved on. */
  public Object current() {
    return stage.running;
  }

  public void interrupt(Object test, Thread thread) {
    stage.interrupt(test, thread);
  }

  /** Reports a test as hung, and halts the JVM. */
  public void giveUp(Object test) throws IOException {
    synchronized (stage) {
      if (stage.running == test) {
        ByteBuffer hung = ByteBuffer.allocate(20);
        hung.put((byte) Execution.Ending.HUNG.ordinal()).putShort((short) stage.running.at);
        // No flags, the mutant's number plus one as the shape, and no probes, seeds or notes.
        hung.put((byte) 0).putInt(Switch.active() + 1).putInt(0).put((byte) 0).putInt(0);
        channel.send(hung.array(), hung.position());
        channel.flush();
        Guard.halt(0);
      }
    }
  }
}
