package greenrot.worker.probe;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Records, for each probe that a test reached, its smallest distance from being met. A branch
 * outcome or a method entry has two probes; the second is for `direct-branch`.
 */
public final class Trace {
  /** The thread that is being traced, or null while tracing is off. */
  static Thread owner;

  /** The name of the method that the test is calling, until some method is entered. */
  static String awaited;

  /** The signed difference in the last comparison, or the distance of a call from being true. */
  static double gap;

  private static Probes.Routine[] routines;
  private static int[] directOnlyIn;
  private static int[] entryTwins;
  private static boolean viaEntry;
  private static boolean wasEntered;
  private static int[][] switches;
  private static boolean direct;
  private static double[] best;
  private static boolean[] again;
  private static int[] reached;
  private static int count;
  private static int called = -1;
  private static Throwable lastThrown;

  private Trace() {}

  public static void prepare(Probes probes) {
    routines = probes.routines.toArray(new Probes.Routine[0]);
    switches = probes.switches.toArray(new int[0][]);
    direct = probes.wants("direct-branch");
    int size = probes.all.size();
    directOnlyIn = new int[size];
    for (int id = 0; id < size; id++) {
      Probes.Routine routine = probes.all.get(id).routine;
      directOnlyIn[id] = routine.needsDirectCall ? routine.id : -1;
    }
    entryTwins = probes.all.stream().mapToInt(probe -> probe.viaEntry).toArray();
    Conditions.prepare(probes);
    best = new double[size];
    Arrays.fill(best, -1);
    again = new boolean[size];
    reached = new int[size];
  }

  public static void beginCall(String name, boolean isEntry) {
    viaEntry = isEntry;
    wasEntered = false;
    Conditions.clear();
    owner = Thread.currentThread();
    awaited = name;
    called = -1;
  }

  /** Stops tracing, and returns the method under test that the test itself called, or null. */
  public static Probes.Routine endCall() {
    owner = null;
    awaited = null;
    return called < 0 ? null : routines[called];
  }

  /** Whether the last call ran any of the code under test. */
  public static boolean wasEntered() {
    return wasEntered;
  }

  /** Writes and clears the distances. An id's top bit marks a probe reached more than once. */
  public static void drainTo(ByteBuffer out) {
    out.putInt(count);
    for (int i = 0; i < count; i++) {
      int id = reached[i];
      out.putInt(again[id] ? id | Integer.MIN_VALUE : id).putDouble(best[id]);
    }
    clear();
  }

  public static void clear() {
    for (int i = 0; i < count; i++) {
      best[reached[i]] = -1;
      again[reached[i]] = false;
    }
    count = 0;
  }

  static boolean isOff() {
    return Thread.currentThread() != owner;
  }

  public static void record(int id, double distance) {
    if (best[id] < 0) {
      reached[count++] = id;
      best[id] = distance;
    } else {
      again[id] = true;
      if (distance < best[id]) {
        best[id] = distance;
      }
    }
  }

  private static void outcome(int id, double distance) {
    record(id, distance);
    if (direct && (directOnlyIn[id] < 0 || directOnlyIn[id] == called)) {
      record(id + 1, distance);
    }
    if (viaEntry && entryTwins[id] >= 0) {
      record(entryTwins[id], distance);
    }
  }

  private static void jump(int id, double toJump, double toFall) {
    outcome(id, toJump);
    outcome(id + 2, toFall);
    Conditions.decided(id, toJump, toFall);
  }

  public static void enter(int routine) {
    if (isOff()) {
      return;
    }
    if (awaited != null && awaited.equals(routines[routine].name)) {
      called = routine;
    }
    awaited = null;
    wasEntered = true;
    outcome(routines[routine].entry, 0);
  }

  public static void line(int id) {
    if (!isOff()) {
      record(id, 0);
    }
  }

  public static void throwing(Throwable thrown) {
    lastThrown = thrown;
  }

  /** Ignores rethrown JVM exceptions, as from a `finally`: their messages vary by release. */
  public static void rethrowing(Throwable thrown) {
    if (!(thrown instanceof NullPointerException
        || thrown instanceof ClassCastException
        || thrown instanceof ArrayIndexOutOfBoundsException
        || thrown instanceof ArithmeticException
        || thrown instanceof NegativeArraySizeException
        || thrown instanceof ArrayStoreException)) {
      lastThrown = thrown;
    }
  }

  /** Whether a `throw` statement in the user's code threw this exception. */
  public static boolean wasExplicit(Throwable thrown) {
    return thrown == lastThrown;
  }

  /** `relation` counts from IFEQ: ==, !=, &lt;, &gt;=, &gt;, &lt;=. Flipping bit 0 negates it. */
  static double distance(double difference, int relation) {
    switch (relation) {
      case 0:
        return Math.abs(difference);
      case 1:
        return difference != 0 ? 0 : 1;
      case 2:
        return difference < 0 ? 0 : difference + 1;
      case 3:
        return difference >= 0 ? 0 : -difference;
      case 4:
        return difference > 0 ? 0 : 1 - difference;
      default:
        return difference <= 0 ? 0 : difference;
    }
  }

  private static void branch(double difference, int relation, int id) {
    gap = difference;
    jump(id, distance(difference, relation), distance(difference, relation ^ 1));
  }

  /** Records the `count` boundary goals of a jump: operand differences from `lowest` up. */
  public static void boundary(int lowest, int count, int id) {
    if (!isOff()) {
      for (int i = 0; i < count; i++) {
        record(id + i, Math.abs(gap - lowest - i));
      }
    }
  }

  public static void ints(int left, int right, int relation, int id) {
    if (!isOff()) {
      if (left != right && best[id] < 0) {
        Seeds.number(left);
        Seeds.number(right);
      }
      branch((double) left - right, relation, id);
    }
  }

  public static void references(Object left, Object right, int relation, int id) {
    if (!isOff()) {
      branch(left == right ? 0 : 1, relation, id);
    }
  }

  public static void longs(long left, long right) {
    if (!isOff()) {
      long difference = left - right;
      boolean overflows = ((left ^ right) & (left ^ difference)) < 0;
      gap = overflows ? (double) left - (double) right : (double) difference;
      Seeds.number(left);
      Seeds.number(right);
    }
  }

  public static void doubles(double left, double right) {
    if (!isOff()) {
      gap = left - right;
      Seeds.real(left);
      Seeds.real(right);
    }
  }

  /** Records a jump on the result of comparing two longs, floats or doubles. */
  public static void compared(int sign, int relation, int id) {
    if (!isOff()) {
      double size = Math.abs(gap) < Double.MAX_VALUE ? Math.abs(gap) : Double.MAX_VALUE;
      branch(sign * Math.max(size, Double.MIN_NORMAL), relation, id);
    }
  }

  /** Records a jump on the result of a call whose distance {@link Gradients} measured. */
  public static void flag(int value, int relation, int id) {
    if (!isOff()) {
      double toTrue = value != 0 ? 0 : gap > 0 ? gap : 1;
      double toFalse = value == 0 ? 0 : 1;
      jump(id, relation == 0 ? toFalse : toTrue, relation == 0 ? toTrue : toFalse);
    }
  }

  /** Records a switch, which has an outcome for each key and then one for the default. */
  public static void select(int value, int table, int id) {
    if (isOff()) {
      return;
    }
    int[] keys = switches[table];
    boolean matched = false;
    for (int i = 0; i < keys.length; i++) {
      outcome(id + 2 * i, Math.abs((double) value - keys[i]));
      matched |= value == keys[i];
    }
    outcome(id + 2 * keys.length, matched ? 1 : 0);
  }
}
