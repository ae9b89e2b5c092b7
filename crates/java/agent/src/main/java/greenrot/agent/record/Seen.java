package greenrot.agent.record;

import greenrot.agent.Session;
import java.util.Arrays;

/**
 * The points that need no recording until their owner can next change.
 *
 * <p>The array is a constant, so compiled code tests a point with one load. That load is not
 * volatile: a thread can start on another test's work only after it has synchronized with that test.
 */
public final class Seen {
  public static final boolean[] POINTS = new boolean[Session.plan().points];

  private static int[] marked = new int[256];
  private static int count;

  private Seen() {}

  /** The recorder's lock is held for this and for `clear`. */
  static void mark(int point) {
    if (count == marked.length) {
      marked = Arrays.copyOf(marked, count * 2);
    }
    marked[count++] = point;
    POINTS[point] = true;
  }

  static void clear() {
    while (count > 0) {
      POINTS[marked[--count]] = false;
    }
  }
}
