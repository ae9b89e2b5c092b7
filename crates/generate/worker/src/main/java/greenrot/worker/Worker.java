package greenrot.worker;

import greenrot.worker.describe.Access;
import greenrot.worker.describe.Names;
import greenrot.worker.describe.Universe;
import greenrot.worker.guard.Guard;
import greenrot.worker.load.ClassPath;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.Switch;
import greenrot.worker.probe.Trace;
import greenrot.worker.probe.World;
import greenrot.worker.run.Executor;
import greenrot.worker.run.Linker;
import greenrot.worker.run.Watchdog;
import greenrot.worker.weave.Schemata;
import greenrot.worker.weave.Target;
import greenrot.worker.wire.Channel;
import greenrot.worker.wire.Json;
import greenrot.worker.wire.Refusal;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Serves one search: it describes a class, then runs tests of it until its input closes. */
public final class Worker {
  private static final int RESOLVE = 0;
  private static final int LOAD = 1;
  private static final int DESCRIBE = 2;
  private static final int LINK = 3;
  private static final int PLAN = 5;
  private static final int ROUTINES = 6;
  private static final int MUTATE = 7;
  private static final long STACK_BYTES = 512 << 10;

  private final Channel channel = new Channel();
  private final PrintStream log = System.err;
  private ClassPath path;
  private Target target;
  private Schemata schemata;
  private Access access;
  private Universe universe;
  private Map<String, byte[]> woven;
  private volatile Executor executor;

  private Worker() {}

  public static void main(String[] arguments) throws InterruptedException, IOException {
    Worker worker = new Worker();
    Channel.silenceStandardStreams();
    // A separate thread group tells the threads that a test starts from the JVM's own.
    Thread thread = new Thread(new ThreadGroup("tests"), worker::serve, "main", STACK_BYTES);
    thread.start();
    Watchdog.watch(thread, () -> worker.executor);
    Guard.halt(0);
  }

  private void serve() {
    try {
      for (ByteBuffer request; (request = channel.receive()) != null; channel.flush()) {
        try {
          handle(request);
        } catch (Refusal refusal) {
          channel.sendJson(Json.object("Err", refusal.getMessage()));
        }
      }
    } catch (IOException | RuntimeException | Error error) {
      error.printStackTrace(log);
    }
  }

  private void handle(ByteBuffer request) throws IOException {
    Object answer = null;
    switch (request.get()) {
      case RESOLVE:
        answer = Names.resolve(new ClassPath(Channel.strings(request)), Channel.strings(request));
        break;
      case LOAD:
        load(request);
        break;
      case PLAN:
        universe = new Universe(path, newLoader(), target, access);
        answer = universe.plan(request.get() != 0, request.get() != 0, Channel.strings(request));
        break;
      case ROUTINES:
        answer = target.probes.describeRoutines();
        break;
      case MUTATE:
        answer = mutate(request.get() != 0);
        break;
      case DESCRIBE:
        answer = universe.describe();
        universe = null;
        break;
      case LINK:
        Linker linker = new Linker(Channel.strings(request), Channel.strings(request));
        executor = new Executor(channel, linker, access, this::newLoader, target.probes.all.size());
        break;
      default:
        executor.runBatch(request);
        return;
    }
    channel.sendJson(Json.object("Ok", answer));
  }

  private void load(ByteBuffer request) {
    path = new ClassPath(Channel.strings(request));
    String name = Channel.string(request);
    target = new Target(path, name, Channel.strings(request));
    access = new Access(Channel.string(request));
    woven = new ConcurrentHashMap<>(target.woven);
    Trace.prepare(target.probes);
    World.enter(0);
  }

  /** Swaps the probes for the mutants, or swaps them back, and describes the mutants. */
  private Object mutate(boolean isOn) {
    schemata = schemata == null ? new Schemata(path, target.name) : schemata;
    woven.putAll(isOn ? schemata.isolated() : target.woven);
    Switch.prepare(schemata.mutants.size());
    executor.reload();
    return schemata.describe();
  }

  private ClassLoader newLoader() {
    ClassLoader loader = new SubjectLoader(path, woven);
    Statics.startOver(loader);
    Thread.currentThread().setContextClassLoader(loader);
    return loader;
  }
}
