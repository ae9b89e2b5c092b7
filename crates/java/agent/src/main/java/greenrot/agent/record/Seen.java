package greenrot.agent.record;

import greenrot.agent.Session;
import java.util.Arrays;

/**
 * The points that are already recorded, and can be ignored until a scope begins or ends.
 *
 * <p>The array is a constant, so compiled code tests a point with one load. The load need not be
 * volatile, because a thread synchronizes with a test before it starts on that test's work.
 */
public final class Seen {
  public static final boolean[] POINTS = new boolean[Session.plan().points];

  private static int[] marked = new int[256];
  private static int count;

  private Seen() {}

  /** The caller must hold the recorder's lock, here and in `clear`. */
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
