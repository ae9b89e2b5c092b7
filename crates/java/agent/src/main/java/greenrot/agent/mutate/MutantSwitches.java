package greenrot.agent.mutate;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonValue;
import java.greenrot.Mutants;
import java.io.File;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The switches of a worker and of its children, which the worker's `mutants` file sets. */
final class MutantSwitches implements Switches {
  /** After this many calls of a replacement in one test, the test may be in an endless loop. */
  private static final int MANY_CALLS = 100_000;

  final File folder;
  private final Lines reached;
  private final Map<Integer, Integer> variants = new HashMap<>();
  private final BitSet noted = new BitSet();
  private long calls;
  private long patienceNanos;
  private long deadline;

  MutantSwitches(File folder) {
    this.folder = folder;
    reached = new Lines(new File(folder, "reached"));
  }

  /** Gives the functions that are now replaced. */
  synchronized Set<Integer> reload() {
    switchOff();
    String text = Mutation.read(new File(folder, "mutants"));
    for (JsonValue mutant : Json.parse(text.substring(0, text.indexOf('\n'))).asArray()) {
      int function = mutant.asObject().get("function").asInt();
      variants.put(function, mutant.asObject().get("variant").asInt());
      Mutants.FLAGS[function] = true;
    }
    return new HashSet<>(variants.keySet());
  }

  synchronized void switchOff() {
    for (int function : variants.keySet()) {
      Mutants.FLAGS[function] = false;
    }
    variants.clear();
    noted.clear();
  }

  /** A test begins. The replacements throw if they are still being called this long after MANY_CALLS. */
  synchronized void watch(long millis) {
    noted.clear();
    calls = 0;
    patienceNanos = millis * 1_000_000;
  }

  @Override
  public synchronized int enter(int function) {
    Integer variant = variants.get(function);
    if (variant == null) {
      return -1;
    }
    if (!noted.get(function)) {
      reached.add(function);
      noted.set(function);
    }
    if (++calls == MANY_CALLS) {
      deadline = System.nanoTime() + patienceNanos;
    } else if (calls > MANY_CALLS && patienceNanos > 0 && System.nanoTime() - deadline > 0) {
      throw new Error("greenrot: the test seems to loop for ever");
    }
    return variant;
  }
}
