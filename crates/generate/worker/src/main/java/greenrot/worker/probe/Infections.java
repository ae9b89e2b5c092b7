package greenrot.worker.probe;

/** Infection distances: how far each mutant is from computing a different value. */
public final class Infections {
  /** The operators come in this order: + - * / %, then the three shifts, then and, or, xor. */
  public static final int SHIFTS = 5;

  public static final int BITWISE = 8;
  private static final int END = 11;

  private Infections() {}

  /** Records mutants that differ whenever they run, such as a changed constant. */
  public static void always(int id, int count) {
    if (!Trace.isOff()) {
      for (int i = 0; i < count; i++) {
        Trace.record(id + i, 0);
      }
    }
  }

  /**
   * Each of a comparison's three mutants differs from it in one case: less, equal or greater. The
   * branch's probe has just stored the operands' difference in `Trace.gap`.
   */
  public static void comparison(int id) {
    if (!Trace.isOff()) {
      Trace.record(id, Trace.distance(Trace.gap, 2));
      Trace.record(id + 1, Trace.distance(Trace.gap, 0));
      Trace.record(id + 2, Trace.distance(Trace.gap, 4));
    }
  }

  private static void differs(boolean infected, int id) {
    if (!Trace.isOff()) {
      Trace.record(id, infected ? 0 : 1);
    }
  }

  public static void negated(double value, int id) {
    differs(value != 0, id);
  }

  public static void otherLong(long value, long other, int id) {
    differs(value != other, id);
  }

  public static void otherDouble(double value, double other, int id) {
    differs(Double.compare(value, other) != 0, id);
  }

  public static void otherObject(Object value, Object other, int id) {
    differs(value != other, id);
  }

  public static void ints(int left, int right, int operator, int id) {
    integers(left, right, operator, id, true);
  }

  public static void longs(long left, long right, int operator, int id) {
    integers(left, right, operator, id, false);
  }

  private static void integers(long left, long right, int operator, int id, boolean narrow) {
    int first = operator < SHIFTS ? 0 : operator < BITWISE ? SHIFTS : BITWISE;
    int end = operator < SHIFTS ? SHIFTS : operator < BITWISE ? BITWISE : END;
    boolean throwing = dividesByZero(right, operator);
    long original = throwing ? 0 : apply(left, right, operator, narrow);
    for (int other = first; other < end; other++) {
      if (other != operator) {
        boolean throwsToo = dividesByZero(right, other);
        differs(
            throwing || throwsToo
                ? throwing != throwsToo
                : apply(left, right, other, narrow) != original,
            id++);
      }
    }
  }

  private static boolean dividesByZero(long right, int operator) {
    return right == 0 && (operator == 3 || operator == 4);
  }

  private static long apply(long left, long right, int operator, boolean narrow) {
    long shift = right & (narrow ? 31 : 63);
    long value = apply(left, right, operator, shift, narrow ? left & 0xFFFFFFFFL : left);
    return narrow ? (int) value : value;
  }

  private static long apply(long left, long right, int operator, long shift, long unsigned) {
    switch (operator) {
      case 0:
        return left + right;
      case 1:
        return left - right;
      case 2:
        return left * right;
      case 3:
        return left / right;
      case 4:
        return left % right;
      case 5:
        return left << shift;
      case 6:
        return left >> shift;
      case 7:
        return unsigned >>> shift;
      case 8:
        return left & right;
      case 9:
        return left | right;
      default:
        return left ^ right;
    }
  }

  public static void doubles(double left, double right, int operator, int id) {
    double[] results = {left + right, left - right, left * right, left / right, left % right};
    for (int other = 0; other < results.length; other++) {
      if (other != operator) {
        otherDouble(results[operator], results[other], id++);
      }
    }
  }
}
