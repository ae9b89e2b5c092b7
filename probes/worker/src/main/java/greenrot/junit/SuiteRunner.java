package greenrot.junit;

import greenrot.worker.guard.Guard;
import greenrot.worker.wire.Channel;
import greenrot.worker.wire.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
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

  private final Launcher launcher = LauncherFactory.create();
  private volatile Throwable failure;
  private volatile boolean passed;

  private SuiteRunner() {}

  /** The request holds the folder, a seed, the milliseconds for a test, and the tests to skip. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Channel channel = new Channel();
    ByteBuffer request = channel.receive();
    SuiteRunner runner = new SuiteRunner();
    Map<String, List<DiscoverySelector>> tests = runner.discover(Channel.string(request));
    List<String> order = new ArrayList<>(tests.keySet());
    Collections.shuffle(order, new Random(request.getLong()));
    long patience = request.getLong();
    order.removeAll(Channel.strings(request));
    Channel.silenceStandardStreams();
    channel.sendJson(order);
    for (String name : order) {
      channel.flush();
      Thread thread = new Thread(() -> runner.run(tests.get(name)), "main");
      thread.start();
      thread.join(patience);
      if (thread.isAlive()) {
        channel.sendJson(Json.object("ending", "timed-out"));
        break;
      }
      channel.sendJson(runner.outcome());
    }
    channel.flush();
    Guard.halt(0);
  }

  private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
    return LauncherDiscoveryRequestBuilder.request().selectors(selectors).build();
  }

  /** By `class#method`. The cases of a parameterized test go together. */
  private Map<String, List<DiscoverySelector>> discover(String folder) {
    Set<Path> roots = Collections.singleton(Paths.get(folder));
    TestPlan plan = launcher.discover(request(DiscoverySelectors.selectClasspathRoots(roots)));
    Map<String, List<DiscoverySelector>> tests = new TreeMap<>();
    for (TestIdentifier root : plan.getRoots()) {
      for (TestIdentifier test : plan.getDescendants(root)) {
        if (test.getSource().orElse(null) instanceof MethodSource) {
          MethodSource source = (MethodSource) test.getSource().get();
          String name = source.getClassName() + "#" + source.getMethodName();
          tests
              .computeIfAbsent(name, key -> new ArrayList<>())
              .add(DiscoverySelectors.selectUniqueId(test.getUniqueId()));
        }
      }
    }
    return tests;
  }

  private void run(List<DiscoverySelector> selectors) {
    failure = null;
    passed = false;
    try {
      launcher.execute(request(selectors), this);
    } catch (RuntimeException | Error unrecoverable) {
      failure = unrecoverable;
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

  /** An initialiser that throws is behaviour, though the JVM reports it as a LinkageError. */
  private static boolean isLinkError(Throwable error) {
    return error instanceof LinkageError
        && !(error instanceof ExceptionInInitializerError)
        && !String.valueOf(error.getMessage()).startsWith("Could not initialize class");
  }
}
