package greenrot.worker.probe;

import java.util.List;

/** Follows each compound decision as it runs, and records the `mcdc` goals that its path meets. */
public final class Conditions {
  /** A node in the tree of paths through one decision: its next condition, or an exit. */
  public static final class Step {
    private int probe = -1;
    private Step[] next;
    private int[] met;
    private int[] masked;

    public static Step condition(int probe, Step[] next) {
      Step step = new Step();
      step.probe = probe;
      step.next = next;
      return step;
    }

    public static Step exit(List<Integer> met, List<Integer> masked) {
      Step step = new Step();
      step.met = met.stream().mapToInt(it -> it).toArray();
      step.masked = masked.stream().mapToInt(it -> it).toArray();
      return step;
    }
  }

  /** A stack of unfinished decisions, since a condition may call code with its own. */
  private static final Step[] OPEN = new Step[64];

  private static int depth;
  private static Step[] starts;
  private static boolean[] isCondition;

  private Conditions() {}

  static void prepare(Probes probes) {
    starts = new Step[probes.all.size()];
    isCondition = new boolean[probes.all.size()];
    for (Step start : probes.decisions) {
      starts[start.probe] = start;
      mark(start);
    }
  }

  private static void mark(Step step) {
    if (step.next != null) {
      isCondition[step.probe] = true;
      mark(step.next[0]);
      mark(step.next[1]);
    }
  }

  static void clear() {
    depth = 0;
  }

  /** Records a jump, given its branch distances to jumping and to falling through. */
  static void decided(int probe, double toJump, double toFall) {
    if (!isCondition[probe]) {
      return;
    }
    Step step = starts[probe];
    // An exception may have left decisions unfinished.
    while (step == null || step.probe != probe) {
      if (depth == 0) {
        return;
      }
      step = OPEN[--depth];
    }
    step = step.next[toJump == 0 ? 0 : 1];
    if (step.next != null) {
      depth %= OPEN.length;
      OPEN[depth++] = step;
      return;
    }
    for (int goal : step.met) {
      Trace.record(goal, 0);
    }
    // Use the last condition's distance, since it is usually what masks the others.
    for (int goal : step.masked) {
      Trace.record(goal, Math.max(toJump, toFall));
    }
  }
}
