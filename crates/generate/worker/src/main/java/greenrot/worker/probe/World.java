package greenrot.worker.probe;

import java.time.Instant;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;

/**
 * The clock, random numbers, time zone and locale that code under test sees. The search stays in
 * world 0, so it is repeatable. What differs between worlds is never asserted.
 */
public final class World {
  private static final long START = 1_750_000_000_000L;
  /** About 13 months, chosen so that every field of a date and time differs between worlds. */
  private static final long BETWEEN_WORLDS = 34_746_433_217L;

  private static final String[] ZONES = {"UTC", "Pacific/Auckland", "America/Los_Angeles"};
  private static final Locale[] LOCALES = {
    Locale.US, Locale.GERMANY, Locale.UK, Locale.CANADA, Locale.JAPAN, Locale.FRANCE
  };

  private static long now = START;
  private static long pace = 1;
  private static long state;
  private static int place = -1;
  private static boolean consulted;

  private World() {}

  public static void enter(int world) {
    now = START + world * BETWEEN_WORLDS;
    pace = world % 4 == 1 ? 0 : 1 + world % 4 * 7L;
    state = world * 0x632BE59BD9B4E019L;
    consulted = false;
    if (place != world % LOCALES.length) {
      place = world % LOCALES.length;
      settle();
    }
  }

  static void settle() {
    TimeZone.setDefault(TimeZone.getTimeZone(ZONES[place % ZONES.length]));
    Locale.setDefault(LOCALES[place]);
  }

  /** Whether the test read the clock or drew a random number. */
  public static boolean wasConsulted() {
    return consulted;
  }

  public static long currentTimeMillis() {
    consulted = true;
    now += pace;
    return now;
  }

  public static long nanoTime() {
    return currentTimeMillis() * 1_000_000;
  }

  public static Instant instant() {
    return Instant.ofEpochMilli(currentTimeMillis());
  }

  /** Returns the next random number, using SplitMix64. */
  public static long seed() {
    consulted = true;
    state += 0x9E3779B97F4A7C15L;
    long mixed = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  /** Records the use of a random source that cannot be seeded. */
  public static void consult() {
    consulted = true;
  }

  public static double random() {
    return (seed() >>> 11) * 0x1.0p-53;
  }

  public static UUID randomUUID() {
    return new UUID(seed() & ~0xF000L | 0x4000L, seed() >>> 2 | Long.MIN_VALUE);
  }
}
