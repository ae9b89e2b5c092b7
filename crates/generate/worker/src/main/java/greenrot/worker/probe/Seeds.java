package greenrot.worker.probe;

import greenrot.worker.guard.Host;
import greenrot.worker.wire.Channel;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A sample of the values that one test's comparisons saw, for dynamic seeding. */
public final class Seeds {
  private static final int SLOTS = 8;
  private static final int LONGEST = 200;
  private static final long[] NUMBERS = new long[SLOTS];
  private static final double[] REALS = new double[SLOTS];
  private static final String[] TEXTS = new String[SLOTS];

  private Seeds() {}

  private static int slot(int hash) {
    return (hash * 0x9E3779B9) >>> 29;
  }

  static void number(long value) {
    NUMBERS[slot(Long.hashCode(value))] = value;
  }

  static void real(double value) {
    REALS[slot(Double.hashCode(value))] = value;
  }

  static void any(Object value) {
    if (value instanceof String && ((String) value).length() <= LONGEST) {
      TEXTS[slot(value.hashCode())] = (String) value;
    } else if (value instanceof Integer || value instanceof Long) {
      number(((Number) value).longValue());
    }
  }

  /** Writes each value after its type tag, ends the list with a zero, and clears the sample. */
  public static void drainTo(ByteBuffer out) {
    for (int i = 0; i < SLOTS; i++) {
      if (NUMBERS[i] != 0) {
        out.put((byte) 1).putLong(NUMBERS[i]);
      }
      if (REALS[i] != 0) {
        out.put((byte) 2).putDouble(REALS[i]);
      }
      if (TEXTS[i] != null && !Host.showsIn(TEXTS[i])) {
        Channel.put(out.put((byte) 3), TEXTS[i]);
      }
    }
    out.put((byte) 0);
    clear();
  }

  public static void clear() {
    Arrays.fill(NUMBERS, 0);
    Arrays.fill(REALS, 0);
    Arrays.fill(TEXTS, null);
  }
}
