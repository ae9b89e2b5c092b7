package greenrot.agent.record;

import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import java.util.Arrays;

/**
 * The points of one case, in the order of their first hits. This is a hash set, because a bit set
 * for each case would be as large as the whole suite.
 *
 * <p>Adding needs the recorder's lock. A reader without the lock may at worst miss a point.
 */
final class Hits {
  private static final int FIRST_ROOM = 16;

  /** Open addressing, at most half full. A slot holds its point plus one. */
  private int[] slots = new int[2 * FIRST_ROOM];
  private int[] points = new int[FIRST_ROOM];
  private int count;

  boolean contains(int point) {
    int[] table = slots;
    return table[slotOf(table, point)] == point + 1;
  }

  void add(int point) {
    if (count == points.length) {
      grow();
    }
    int slot = slotOf(slots, point);
    if (slots[slot] == 0) {
      points[count++] = point;
      slots[slot] = point + 1;
    }
  }

  @DontInline
  @DontInlineOn8
  private void grow() {
    int[] larger = new int[4 * count];
    for (int known : points) {
      larger[slotOf(larger, known)] = known + 1;
    }
    slots = larger;
    points = Arrays.copyOf(points, 2 * count);
  }

  int[] toArray() {
    return Arrays.copyOf(points, count);
  }

  private static int slotOf(int[] table, int point) {
    int slot = (point * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(table.length - 1);
    while (table[slot] != 0 && table[slot] != point + 1) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
