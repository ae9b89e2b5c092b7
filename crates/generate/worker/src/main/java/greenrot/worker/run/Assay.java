package greenrot.worker.run;

import greenrot.worker.guard.Guard;
import greenrot.worker.mock.Mocks;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Snapshot;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.Switch;
import greenrot.worker.wire.Json;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the mutants that one test kills, and the assertions that kill each. */
final class Assay {
  private final Stage stage;
  private final Linker linker;
  private final ByteBuffer test;
  private final BitSet wanted;

  /** If positive, every wanted mutant must die, and the statements must infect this many. */
  private final int required;

  private List<Note> notes;
  private String message;

  /** The most steps that the statements, or one assertion, take on the original code. */
  private long usualSteps;

  /** The run of the original code. */
  Execution original;

  boolean changedStatics;

  Assay(Stage stage, Linker linker, ByteBuffer request) {
    this.stage = stage;
    this.linker = linker;
    required = request.getInt();
    byte[] bits = new byte[request.getInt()];
    request.get(bits);
    wanted = BitSet.valueOf(bits);
    test = request;
  }

  private Execution execution(int limit) {
    return new Execution(test.duplicate(), linker, limit, false);
  }

  /** Returns what was found, or null if the test is of no use. */
  Map<String, Object> run(Function<Execution, Observer> observers) {
    Switch.takeInfected();
    original = execution(Integer.MAX_VALUE);
    stage.play(original, 0, () -> {});
    changedStatics = stage.clear(false);
    List<Integer> direct = Switch.takeInfected();
    long reached = direct.stream().filter(wanted::get).count();
    if (!original.counts() || reached < Math.max(1, required) || Statics.isTangled()) {
      return null;
    }
    // A crash is not worth pinning, so the test ends before it.
    boolean keepsLast = original.ending == Execution.Ending.THREW && !original.hasCrashed();
    original = execution(original.at + (keepsLast ? 1 : 0));
    Map<String, Object> found = observe(observers.apply(original));
    if (found == null) {
      return null;
    }
    Switch.takeInfected();
    Switch.turnOff();
    List<Integer> unsteady = failures();
    usualSteps = Math.max(usualSteps, Switch.steps());
    if (unsteady == null || !unsteady.isEmpty() && !drop(unsteady)) {
      return null;
    }
    List<Integer> infected = Switch.takeInfected();
    List<Object> kills = new ArrayList<>();
    for (int mutant : infected) {
      if (!wanted.get(mutant)) {
        continue;
      }
      Switch.turnOn(mutant, usualSteps);
      List<Integer> failed = failures();
      Switch.turnOff();
      if (stage.denied == null && (failed == null || !failed.isEmpty())) {
        kills.add(Arrays.asList(mutant, failed));
      } else if (required > 0) {
        break;
      }
      if (Statics.isTangled()) {
        break;
      }
    }
    found.put("infected", direct);
    found.put("kills", kills);
    found.put("notes", kills.isEmpty() ? kills : Observer.describe(notes));
    return found;
  }

  private Map<String, Object> observe(Observer observer) {
    // Each object as it was when its variable was defined.
    Map<Integer, Snapshot> births = new TreeMap<>();
    stage.play(
        original,
        0,
        () -> {
          if (!Values.isSimple(original.values[original.at])) {
            births.put(original.at, new Snapshot(original.values[original.at]));
          }
          observer.afterStatement();
        });
    List<Integer> unchanged = new ArrayList<>(births.keySet());
    unchanged.removeIf(it -> Mocks.wereCalled() || births.get(it).isStale());
    int hiddenNulls = 0;
    for (int i = 0; i < original.at; i++) {
      hiddenNulls += original.involved[i] && original.values[i] == null ? 1 : 0;
    }
    try {
      message = original.counts() ? observer.message() : null;
      notes = original.counts() ? observer.finish() : null;
    } catch (RuntimeException | Error unobservable) {
      notes = null;
    }
    changedStatics = stage.clear(false);
    boolean leavesState = changedStatics && Statics.changedFields() == null;
    return notes == null || leavesState || Statics.isTangled()
        ? null
        : Json.object("unchanged", unchanged, "hidden_nulls", hiddenNulls);
  }

  /** Drops notes that fail on the original code, and says whether the others then hold. */
  private boolean drop(List<Integer> unsteady) {
    for (int i = unsteady.size() - 1; i >= 0; i--) {
      notes.remove((int) unsteady.get(i));
    }
    List<Integer> left = failures();
    return left != null && left.isEmpty();
  }

  /** Runs the test as if written. Gives the notes that fail, or null if it ends in another way. */
  private List<Integer> failures() {
    Execution again = execution(original.values.length);
    BitSet failed = new BitSet();
    stage.play(again, 0, () -> check(again, false, failed));
    boolean endsAlike =
        again.ending == original.ending
            && again.at == original.at
            && (original.thrown == null || throwsAlike(again.thrown));
    if (endsAlike) {
      check(again, true, failed);
      stage.denied = Guard.takeDenied();
    }
    stage.clear(false);
    List<Integer> indexes = new ArrayList<>();
    failed.stream().forEach(indexes::add);
    return endsAlike ? indexes : null;
  }

  private boolean throwsAlike(Throwable thrown) {
    try {
      return original.thrown.getClass().isInstance(thrown)
          && (message == null || message.equals(thrown.getMessage()));
    } catch (RuntimeException | Error failed) {
      return false;
    }
  }

  private void check(Execution execution, boolean atEnd, BitSet failed) {
    for (int i = 0; i < notes.size(); i++) {
      Note note = notes.get(i);
      if (note.atEnd == atEnd && (atEnd || note.variable == execution.at)) {
        if (atEnd) {
          Fuel.fill();
          usualSteps = Math.max(usualSteps, Switch.active() == Switch.NONE ? Switch.steps() : 0);
          Switch.forgetSteps();
        }
        failed.set(i, !note.holds(execution.values));
      }
    }
  }
}
