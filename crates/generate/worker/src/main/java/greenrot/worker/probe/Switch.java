package greenrot.worker.probe;

import java.util.ArrayList;
import java.util.List;

/** Turns on one of the mutants that are woven into the class, and records those that a test met. */
public final class Switch {
  /** Thrown at every step of a mutant that has run much longer than the original did. */
  public static final class Endless extends Error {
    private static final long serialVersionUID = 1;

    Endless() {
      super("the mutant ran for too long", null, false, false);
    }
  }

  public static final int NONE = -1;

  private static final int SLOWDOWN = 10;
  private static final int SPARE_STEPS = 2000;
  private static final Endless ENDLESS = new Endless();

  /** Set while a class initialises, because the effects of that outlast the test. */
  static boolean isPaused;

  private static int active = NONE;
  private static long steps;
  private static long mostSteps = Long.MAX_VALUE;

  /** For each mutant, whether it would have done something else than the original. */
  private static boolean[] infected = new boolean[0];

  private Switch() {}

  public static void prepare(int mutants) {
    infected = new boolean[mutants];
  }

  /** `usualSteps` is how many steps the original takes in the tests that are about to run. */
  public static void turnOn(int mutant, long usualSteps) {
    active = mutant;
    steps = 0;
    mostSteps = SLOWDOWN * usualSteps + SPARE_STEPS;
  }

  public static void turnOff() {
    active = NONE;
    steps = 0;
    mostSteps = Long.MAX_VALUE;
  }

  /** Gives the next test or assertion an allowance of its own. */
  public static void forgetSteps() {
    steps = 0;
  }

  public static int active() {
    return active;
  }

  public static long steps() {
    return steps;
  }

  /** Returns the mutants that were infected since the last call. */
  public static List<Integer> takeInfected() {
    List<Integer> found = new ArrayList<>();
    for (int id = 0; id < infected.length; id++) {
      if (infected[id]) {
        found.add(id);
        infected[id] = false;
      }
    }
    return found;
  }

  public static boolean isOn(int id) {
    if (isPaused) {
      return false;
    } else if (++steps > mostSteps) {
      throw ENDLESS;
    }
    infected[id] = true;
    return id == active;
  }

  /** Decides a jump. Its mutants never jump, always jump, negate, and move the boundary. */
  public static boolean ints(int left, int right, int relation, int id) {
    boolean jumps = Trace.distance(Integer.compare(left, right), relation) == 0;
    boolean isOnBoundary = relation >= 2 && left == right;
    boolean flips = isOn(jumps ? id : id + 1) | isOn(id + 2);
    return jumps ^ (isOnBoundary && isOn(id + 3) || flips);
  }

  public static boolean references(Object left, Object right, int relation, int id) {
    return ints(left == right ? 0 : 1, 0, relation, id);
  }

  /** The value to switch on. The mutant sends one case to the default. */
  public static int select(int value, int key, int unmatched, int id) {
    return value == key && isOn(id) ? unmatched : value;
  }
}
