package greenrot.junit;

import greenrot.worker.guard.Guard;
import greenrot.worker.wire.Channel;
import greenrot.worker.wire.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the JUnit 4 and 5 tests in a folder one by one, in shuffled order, and reports on each. A
 * test that hangs ends the JVM; the caller starts another for the rest.
 */
public final class SuiteRunner implements TestExecutionListener {
  private static final int MOST_CAUSES = 20;
  private static final int BATCHES = 8;
  private static final long TICK_MILLIS = 50;

  private final Launcher launcher = LauncherFactory.create();
  private final Channel channel = new Channel();

  /** The tests of the running batch that have no result yet, in order. */
  private final Deque<String> pending = new ArrayDeque<>();

  private volatile Throwable failure;
  private volatile boolean passed;
  private volatile long lastAnswer;

  private SuiteRunner() {}

  /** The request holds the folder, a seed, the milliseconds for a test, and the tests to skip. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    new SuiteRunner().serve();
    Guard.halt(0);
  }

  private void serve() throws IOException, InterruptedException {
    ByteBuffer request = channel.receive();
    Map<String, List<DiscoverySelector>> tests = discover(Channel.string(request));
    List<String> order = new ArrayList<>(tests.keySet());
    Collections.shuffle(order, new Random(request.getLong()));
    long patience = TimeUnit.MILLISECONDS.toNanos(request.getLong());
    order.removeAll(Channel.strings(request));
    Channel.silenceStandardStreams();
    // JUnit rescans a whole class for each request, so batch our own tests, which need no fresh
    // class-level set-up.
    boolean areOurs = order.stream().allMatch(it -> it.matches(".*(Generated|Change)Test#.*"));
    int size = areOurs ? Math.max(1, order.size() / BATCHES) : 1;
    List<List<String>> batches = new ArrayList<>();
    for (int first = 0; first < order.size(); first += size) {
      List<String> batch = order.subList(first, Math.min(order.size(), first + size));
      if (size > 1) {
        List<String> asRun = new ArrayList<>(testsIn(plan(batch, tests)).keySet());
        batch.sort(Comparator.comparing(asRun::indexOf));
      }
      batches.add(batch);
    }
    send(order);
    for (List<String> batch : batches) {
      Thread thread = new Thread(() -> run(batch, tests), "main");
      lastAnswer = System.nanoTime();
      for (thread.start(); thread.isAlive(); thread.join(TICK_MILLIS)) {
        if (System.nanoTime() - lastAnswer > patience) {
          send(Json.object("ending", "timed-out"));
          return;
        }
      }
    }
  }

  private synchronized void send(Object message) {
    try {
      channel.sendJson(message);
      channel.flush();
    } catch (IOException nobodyListens) {
      Guard.halt(0);
    }
    lastAnswer = System.nanoTime();
  }

  private TestPlan plan(List<String> batch, Map<String, List<DiscoverySelector>> tests) {
    List<DiscoverySelector> selectors = new ArrayList<>();
    batch.forEach(name -> selectors.addAll(tests.get(name)));
    return launcher.discover(request(selectors));
  }

  private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
    return LauncherDiscoveryRequestBuilder.request().selectors(selectors).build();
  }

  /** Finds the tests, keyed by `class#method`. A parameterized test's cases share one key. */
  private Map<String, List<DiscoverySelector>> discover(String folder) {
    Set<Path> roots = Collections.singleton(Paths.get(folder));
    return new TreeMap<>(
        testsIn(launcher.discover(request(DiscoverySelectors.selectClasspathRoots(roots)))));
  }

  /** Lists the plan's tests in the order in which JUnit would run them. */
  private static Map<String, List<DiscoverySelector>> testsIn(TestPlan plan) {
    Map<String, List<DiscoverySelector>> tests = new LinkedHashMap<>();
    for (TestIdentifier root : plan.getRoots()) {
      for (TestIdentifier test : plan.getDescendants(root)) {
        if (nameOf(test) != null) {
          tests
              .computeIfAbsent(nameOf(test), key -> new ArrayList<>())
              .add(DiscoverySelectors.selectUniqueId(test.getUniqueId()));
        }
      }
    }
    return tests;
  }

  private static String nameOf(TestIdentifier test) {
    Object source = test.getSource().orElse(null);
    return source instanceof MethodSource
        ? ((MethodSource) source).getClassName() + "#" + ((MethodSource) source).getMethodName()
        : null;
  }

  private void run(List<String> batch, Map<String, List<DiscoverySelector>> tests) {
    pending.addAll(batch);
    failure = null;
    passed = false;
    try {
      launcher.execute(plan(batch, tests), this);
    } catch (RuntimeException | Error unrecoverable) {
      failure = unrecoverable;
    }
    while (pending.poll() != null) {
      send(outcome());
      passed = false;
    }
  }

  /** When a test starts, reports the earlier tests of its batch, which must have finished. */
  @Override
  public void executionStarted(TestIdentifier test) {
    while (pending.contains(nameOf(test)) && !pending.peek().equals(nameOf(test))) {
      pending.remove();
      send(outcome());
      failure = null;
      passed = false;
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.FAILED && failure == null) {
      failure = result.getThrowable().orElseGet(AssertionError::new);
    }
    passed |= test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
  }

  private Object outcome() {
    String denied = Guard.takeDenied();
    if (denied != null) {
      return Json.object("ending", "blocked", "message", "tried to " + denied);
    } else if (failure == null) {
      return Json.object("ending", passed ? "passed" : "skipped");
    }
    Throwable cause = failure;
    for (int i = 0; cause != null && i < MOST_CAUSES; i++, cause = cause.getCause()) {
      if (isLinkError(cause)) {
        return Json.object("ending", "unlinked", "message", cause.toString());
      }
    }
    boolean isAssertion = failure instanceof AssertionError && failure.getMessage() != null;
    return Json.object(
        "ending", failure instanceof AssertionError ? "assertion" : "exception",
        "message", isAssertion ? failure.getMessage() : failure.toString());
  }

  /** A static initialiser that throws is not a link error, though the JVM reports it so. */
  private static boolean isLinkError(Throwable error) {
    return error instanceof LinkageError
        && !(error instanceof ExceptionInInitializerError)
        && !String.valueOf(error.getMessage()).startsWith("Could not initialize class");
  }
}
