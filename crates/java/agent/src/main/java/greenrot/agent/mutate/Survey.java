package greenrot.agent.mutate;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import greenrot.agent.runners.Case;
import java.greenrot.Mutants;
import java.io.File;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;

/** Records which functions each test reaches in the first run. `survey/record.rs` reads this. */
final class Survey implements Switches, Cases.Sink {
  final Host host = new Host();

  private final BitSet reached = new BitSet();
  private final BitSet switched = new BitSet();
  private Lines trace;
  private String hostName;
  private String separator;
  /** When the last test ended. What has run since, such as a class's set-up, counts for the next. */
  private long since;

  @Override
  public synchronized int enter(int function) {
    Mutants.FLAGS[function] = false;
    reached.set(function);
    // A JVM is taken for some test's child until it runs a test itself.
    if (hostName == null) {
      write(record("child").add("time", now()).add("function", function));
    }
    return -1;
  }

  /** A class has loaded. `why` is for the functions that it `declares`, but that have no switch. */
  synchronized void loaded(List<Integer> withSwitches, List<Integer> declares, String why) {
    JsonArray missed = new JsonArray();
    for (int function : withSwitches) {
      Mutants.FLAGS[function] = true;
      switched.set(function);
    }
    for (int function : declares) {
      if (!switched.get(function)) {
        missed.add(function);
      }
    }
    if (!missed.isEmpty()) {
      write(record("unwatched").add("functions", missed).add("why", why));
    }
  }

  @Override
  public synchronized void began(Case test, Cases.Running running) {
    if (hostName == null) {
      JsonObject record = host.describe(test);
      hostName = record.get("name").asString();
      separator = Mutation.read(new File(Mutation.folder, "separator"));
      since = now();
      write(record);
      Runtime.getRuntime().addShutdownHook(new Thread(this::noteTheRest));
    }
    running.start = since;
    handOut(running);
  }

  @Override
  public synchronized void ended(Case test, Cases.Running running) {
    handOut(running);
    since = now();
    String method = test.method == null ? null : test.method.split("[\\[(]", -1)[0];
    JsonObject record = record("test").add("host", hostName).add("key", Keys.of(test));
    record.add("id", method == null ? test.id : test.className + separator + method);
    if (test.className != null) {
      record.add("path", test.className.split("[$]", -1)[0].replace('.', '/') + ".java");
    }
    record.add("outcome", running.outcome.word).add("start", running.start).add("end", since);
    write(record.add("reached", Json.array(running.reached.stream().toArray())));
  }

  @Override
  public void failedIn(Case group) {
    // The command's exit status says so.
  }

  /** Credits what has run to every case that is running, since any of them may have caused it. */
  private void handOut(Cases.Running own) {
    own.reached.or(reached);
    for (Cases.Running running : Mutation.cases.running()) {
      running.reached.or(reached);
    }
    for (int function = reached.nextSetBit(0); function >= 0; function = reached.nextSetBit(function + 1)) {
      Mutants.FLAGS[function] = true;
    }
    reached.clear();
  }

  /** What ran after the last test, such as its class's tear-down. */
  private synchronized void noteTheRest() {
    write(record("loaded").add("host", hostName).add("functions", Json.array(reached.stream().toArray())));
  }

  private static JsonObject record(String type) {
    return new JsonObject().add("type", type);
  }

  private void write(JsonObject record) {
    if (trace == null) {
      // A random UUID would load the security providers, which a test may want to set up first.
      String name = Long.toHexString(System.nanoTime()).concat(Integer.toHexString(System.getenv().hashCode()));
      trace = new Lines(new File(Mutation.plan().traces, name.concat(".jsonl")));
    }
    trace.add(record);
  }

  private static long now() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
  }
}
