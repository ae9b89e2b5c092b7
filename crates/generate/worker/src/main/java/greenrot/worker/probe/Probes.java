package greenrot.worker.probe;

import greenrot.worker.wire.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The probes of the class under test. Every worker numbers them the same way. */
public final class Probes {
  /** A method or constructor of the class under test, or of a class inside it. */
  public static final class Routine {
    public int id;
    public String owner;
    public String name;
    public String descriptor;

    /** Whether the routine's `direct-branch` goals count only when the test itself calls it. */
    public boolean needsDirectCall;

    public int entry;

    /** The probes of `method` and `method-no-exception`, or -1. */
    public int called = -1;

    public int returned = -1;
    public Outputs outputs;
    public SpecialValues specials;

    /** A hash of the bytecode, which shows whether two versions differ. */
    public int fingerprint;
  }

  /** A condition that a test can meet. A probe with no criterion only guides the search. */
  public static final class Probe {
    public Routine routine;
    public String criterion;
    public boolean isOutcome;
    boolean isBranch;

    /** For an outcome, its twin that counts only in a call of an entry point, or -1. */
    public int viaEntry = -1;

    /** The branch outcomes, or the method entry, on which this probe is control dependent. */
    public final Set<Integer> parents = new TreeSet<>();
  }

  public final List<Routine> routines = new ArrayList<>();
  public final List<Probe> all = new ArrayList<>();
  public final List<int[]> switches = new ArrayList<>();
  public final List<Conditions.Step> decisions = new ArrayList<>();
  private final Collection<String> criteria;

  public Probes(Collection<String> criteria) {
    this.criteria = criteria;
  }

  public boolean wants(String criterion) {
    return criteria.contains(criterion);
  }

  public int add(Routine routine, String criterion, Collection<Integer> parents) {
    Probe probe = new Probe();
    probe.routine = routine;
    probe.criterion = wants(criterion) ? criterion : null;
    probe.parents.addAll(parents);
    all.add(probe);
    return all.size() - 1;
  }

  /** Adds a branch outcome, and its `direct-branch` twin with the next id. */
  public int addOutcome(Routine routine, boolean isGoal) {
    int id = add(routine, isGoal ? "branch" : "", Collections.emptySet());
    add(routine, isGoal ? "direct-branch" : "", Collections.emptySet());
    all.get(id).isOutcome = true;
    all.get(id).isBranch = isGoal;
    return id;
  }

  public void addParents(int outcome, Collection<Integer> parents) {
    for (int parent : parents) {
      all.get(outcome).parents.add(parent);
      all.get(outcome + 1).parents.add(parent + 1);
    }
  }

  /** Gives each outcome a twin that counts only when the test has called an entry point. */
  public void addEntryTwins() {
    List<Probe> outcomes = new ArrayList<>(all);
    outcomes.removeIf(probe -> !probe.isOutcome);
    for (Probe outcome : outcomes) {
      outcome.viaEntry =
          add(outcome.routine, outcome.isBranch ? "entry-point" : "", Collections.emptySet());
    }
    for (Probe outcome : outcomes) {
      outcome.parents.forEach(it -> all.get(outcome.viaEntry).parents.add(all.get(it).viaEntry));
    }
  }

  public List<Object> describe() {
    List<Object> described = new ArrayList<>();
    for (Probe probe : all) {
      described.add(
          Json.object(
              "routine", probe.routine.id,
              "criterion", probe.criterion,
              "is_outcome", probe.isOutcome,
              "parents", probe.parents));
    }
    return described;
  }

  public List<Object> describeRoutines() {
    List<Object> described = new ArrayList<>();
    for (Routine routine : routines) {
      described.add(
          Json.object(
              "owner", routine.owner.replace('/', '.'),
              "name", routine.name,
              "descriptor", routine.descriptor,
              "fingerprint", routine.fingerprint));
    }
    return described;
  }
}
