package greenrot.agent.mutate;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import greenrot.agent.record.Outcome;
import greenrot.agent.runners.Case;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs the jobs that greenrot sends. `worker/messages.rs` defines the messages. */
public final class Worker implements Cases.Sink {
  /** A framework cannot be stopped in a batch, so the first batches are small. */
  private static final int LARGEST_BATCH = 64;

  private final MutantSwitches switches = (MutantSwitches) Mutation.switches;
  private final Lines events = new Lines(new File(switches.folder, "events"));
  private final DriverLoader drivers = new DriverLoader();
  private final Map<String, Long> spinMillis = new HashMap<>();
  private List<String> batch = new ArrayList<>();
  private JsonObject job;
  private boolean isOver;

  private Worker() {}

  public static void main(String[] arguments) {
    Worker worker = new Worker();
    Mutation.cases = new Cases(worker);
    BlockingQueue<JsonObject> jobs = new LinkedBlockingQueue<>();
    // It is outside the tests' thread group, where a test may look for threads that it has leaked.
    Thread listener = new Thread(Thread.currentThread().getThreadGroup().getParent(), () -> worker.listen(jobs));
    listener.start();
    while (true) {
      try {
        worker.events.add(new JsonObject().add("type", "ready"));
        worker.carryOut(take(jobs));
      } catch (RuntimeException | Error e) {
        e.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private static JsonObject take(BlockingQueue<JsonObject> jobs) {
    while (true) {
      try {
        return jobs.take();
      } catch (InterruptedException leftByATest) {
        continue;
      }
    }
  }

  /** A running test cannot be stopped safely, so a request to stop ends the JVM. */
  private void listen(BlockingQueue<JsonObject> jobs) {
    File pipe = new File(switches.folder, "requests");
    try (BufferedReader in = new BufferedReader(new InputStreamReader(new FileInputStream(pipe), StandardCharsets.UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonObject request = Json.parse(line).asObject();
        if (!request.get("type").asString().equals("run")) {
          break;
        }
        jobs.add(request);
      }
    } catch (IOException e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  private void carryOut(JsonObject request) {
    job = request;
    isOver = false;
    List<String> keys = new ArrayList<>();
    for (JsonValue test : job.get("tests").asArray()) {
      keys.add(test.asObject().get("key").asString());
      spinMillis.put(test.asObject().get("key").asString(), test.asObject().get("spin_millis").asLong());
    }
    switches.reload();
    boolean isWhole = !job.get("all_but").isNull();
    for (int next = 0; next < keys.size() && !isOver; next += batch.size()) {
      int most = isWhole ? keys.size() : Math.min(Math.max(next / 2, 1), LARGEST_BATCH);
      batch = firstBatch(keys.subList(next, Math.min(next + most, keys.size())));
      runBatch(isWhole);
    }
    switches.switchOff();
  }

  /** A batch has the tests of one framework, and each only once. */
  private static List<String> firstBatch(List<String> keys) {
    Set<String> batch = new LinkedHashSet<>();
    for (String key : keys) {
      if (!Keys.head(key).equals(Keys.head(keys.get(0))) || !batch.add(key)) {
        break;
      }
    }
    return new ArrayList<>(batch);
  }

  private void runBatch(boolean isWhole) {
    String framework = Keys.head(batch.get(0));
    List<String> failed = new ArrayList<>();
    for (String key : batch) {
      failed.add(Keys.tail(key));
    }
    try {
      failed = drivers.driverOf(Case.Framework.valueOf(framework)).run(failed, isWhole);
    } catch (Throwable thrown) {
      thrown.printStackTrace();
      Mutation.cases.reset();
    }
    Thread.interrupted();
    for (String selector : failed) {
      fail(framework + ' ' + selector);
    }
  }

  @Override
  public synchronized void began(Case test, Cases.Running running) {
    String key = Keys.of(test);
    switches.watch(spinMillis.getOrDefault(key, 0L));
    report("began", key);
  }

  @Override
  public synchronized void ended(Case test, Cases.Running running) {
    String key = Keys.of(test);
    if (running.outcome == Outcome.PASSED) {
      report("passed", key);
    } else if (running.outcome == Outcome.FAILED && spinMillis.containsKey(key)) {
      fail(key);
    } else if (running.outcome == Outcome.FAILED && !isLeftOut(key)) {
      // JUnit 4 makes up a test to report that a class cannot be set up.
      failedIn(test);
    }
  }

  @Override
  public synchronized void failedIn(Case group) {
    List<String> inside = new ArrayList<>(batch);
    inside.removeIf(key -> !key.startsWith(Keys.prefixOf(group)));
    for (String key : inside.isEmpty() ? batch : inside) {
      fail(key);
    }
  }

  /** A framework may have to run the other cases of a chosen test too. */
  private boolean isLeftOut(String key) {
    return job.get("all_but").isArray() && job.get("all_but").asArray().values().contains(Json.value(key));
  }

  private synchronized void fail(String key) {
    report("failed", key);
    if (job.get("stop_at_failure").asBoolean()) {
      isOver = true;
      // The rest of the batch then runs without harm.
      switches.switchOff();
      if (job.get("last").asBoolean()) {
        Runtime.getRuntime().halt(0);
      }
    }
  }

  private void report(String type, String key) {
    if (!isOver) {
      events.add(new JsonObject().add("type", type).add("key", key));
    }
  }
}
