package greenrot.junit;

import greenrot.worker.guard.Guard;
import greenrot.worker.load.ClassPath;
import greenrot.worker.probe.Switch;
import greenrot.worker.weave.Schemata;
import greenrot.worker.wire.Channel;
import greenrot.worker.wire.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs a project's existing tests on the class under test and on its mutants; `existing/runner.rs`
 * is the other end. After a request that times out, the JVM ends.
 */
public final class SurveyRunner implements TestExecutionListener {
  private static final int RUN_CLASS = 0;

  private final Launcher launcher = LauncherFactory.create();

  /** The outermost running test method, which may hold many cases. */
  private TestIdentifier running;

  private final List<Object> results = new ArrayList<>();
  
  /** The mutants that the running class has met outside its tests, as in `@BeforeAll`. */
  private final Set<Integer> metInSetUp = new TreeSet<>();

  private long stepsInSetUp;
  private boolean hasFailed;
  private boolean hasPassedHere;
  private String firstFailure;
  private long started;

  private SurveyRunner() {}

  /** The first request has the classpath, the class, and a folder that leads the classpath. */
  public static void main(String[] arguments) throws Exception {
    Channel channel = new Channel();
    ByteBuffer request = channel.receive();
    Schemata schemata =
        new Schemata(new ClassPath(Channel.strings(request)), Channel.string(request));
    install(schemata, Paths.get(Channel.string(request)));
    Channel.silenceStandardStreams();
    SurveyRunner runner = new SurveyRunner();
    channel.sendJson(schemata.mutants.size());
    for (channel.flush(); (request = channel.receive()) != null; channel.flush()) {
      long millis = request.getLong();
      Object answer = within(millis, runner.task(request));
      if (answer == null) {
        break;
      }
      channel.sendJson(answer);
    }
    Guard.halt(0);
  }

  private static void install(Schemata schemata, Path folder) throws IOException {
    for (Map.Entry<String, byte[]> each : schemata.woven.entrySet()) {
      Path file = folder.resolve(each.getKey() + ".class");
      Files.createDirectories(file.getParent());
      Files.write(file, each.getValue());
    }
    Switch.prepare(schemata.mutants.size());
  }

  private static Object within(long millis, Callable<Object> call) throws InterruptedException {
    FutureTask<Object> task = new FutureTask<>(call);
    new Thread(task, "main").start();
    try {
      return task.get(millis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException failed) {
      failed.printStackTrace();
      return null;
    } catch (TimeoutException late) {
      return null;
    }
  }

  private Callable<Object> task(ByteBuffer request) {
    if (request.get() == RUN_CLASS) {
      String name = Channel.string(request);
      return () -> runClass(name);
    }
    int mutant = request.getInt();
    long steps = request.getLong();
    List<String> tests = Channel.strings(request);
    return () -> tryMutant(mutant, steps, tests);
  }

  private Object runClass(String name) {
    Switch.takeInfected();
    run(Collections.singletonList(DiscoverySelectors.selectClass(name)));
    return Json.object("tests", results, "has_failed", hasFailed);
  }

  private Object tryMutant(int mutant, long steps, List<String> tests) {
    Switch.turnOn(mutant, steps);
    run(tests.stream().map(DiscoverySelectors::selectUniqueId).collect(Collectors.toList()));
    Switch.turnOff();
    if (!hasFailed) {
      return Json.object("survived", results);
    }
    // If the test fails without the mutant too, this JVM is spoilt or the test needs another first.
    String killer = firstFailure == null ? tests.get(0) : firstFailure;
    run(Collections.singletonList(DiscoverySelectors.selectUniqueId(killer)));
    return hasFailed ? Json.object("unsound", killer) : Json.object("killed", killer);
  }

  private void run(List<? extends DiscoverySelector> selectors) {
    results.clear();
    running = null;
    firstFailure = null;
    hasFailed = false;
    started = System.nanoTime();
    try {
      launcher.execute(
          LauncherDiscoveryRequestBuilder.request()
              .selectors(selectors)
              .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
              .build(),
          this);
    } catch (RuntimeException | Error unloadable) {
      hasFailed = true;
    }
    hasFailed |= Guard.takeDenied() != null;
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    boolean isMethod = test.isTest() || test.getSource().orElse(null) instanceof MethodSource;
    if (running == null && isMethod) {
      running = test;
      hasPassedHere = true;
      metInSetUp.addAll(Switch.takeInfected());
      stepsInSetUp = Math.max(stepsInSetUp, Switch.steps());
    } else if (UniqueId.parse(test.getUniqueId()).getSegments().size() == 2) {
      metInSetUp.clear();
      stepsInSetUp = 0;
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    hasPassedHere &= result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      hasFailed = true;
      firstFailure = firstFailure == null && running != null ? running.getUniqueId() : firstFailure;
    }
    if (test.equals(running)) {
      Set<Integer> infected = new TreeSet<>(Switch.takeInfected());
      infected.addAll(metInSetUp);
      results.add(
          Json.object(
              "id", test.getUniqueId(),
              "passed", hasPassedHere,
              "micros", (System.nanoTime() - started) / 1000,
              "steps", stepsInSetUp + Switch.steps(),
              "infected", infected));
      Switch.forgetSteps();
      running = null;
      started = System.nanoTime();
    }
  }
}
