package greenrot.worker.probe;

/**
 * Bounds a test by the steps that it takes, not by time, so that an infinite loop stops within
 * milliseconds and at the same place on every machine.
 */
public final class Fuel {
  /** Thrown at every step once the fuel is spent, so that catching it does not help. */
  public static final class Spent extends Error {
    private static final long serialVersionUID = 1;

    Spent() {
      super("the test ran for too long", null, false, false);
    }
  }

  private static final long STEPS = 300_000;
  private static final long STEPS_TO_INITIALISE = 2_000_000_000;
  private static final int ELEMENTS_PER_STEP = 16;
  private static final Spent SPENT = new Spent();

  private static long left = STEPS_TO_INITIALISE;
  private static long saved;

  private Fuel() {}

  public static void fill() {
    left = STEPS;
  }

  public static void drain() {
    left = -1;
  }

  public static boolean isSpent() {
    return left < 0;
  }

  /** Pauses the count during class initialisation, so the first test does not pay for it. */
  static void suspend() {
    saved = left;
    left = STEPS_TO_INITIALISE;
  }

  static void resume() {
    left = saved;
  }

  public static void step() {
    if (--left < 0) {
      throw SPENT;
    }
  }

  /** Runs at the start of a method that is not under test. */
  public static void enter() {
    Trace.awaited = null;
    step();
  }

  /** Charges fuel for a string that the JDK has built, or is about to copy. */
  public static void copy(Object text) {
    if (text instanceof String) {
      allocate(((String) text).length());
    }
  }

  public static void allocate(int elements) {
    left -= Math.max(elements, 0) / ELEMENTS_PER_STEP;
    step();
  }
}
