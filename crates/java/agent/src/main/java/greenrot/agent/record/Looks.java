package greenrot.agent.record;

/** Says what passes through a suspected check. Nothing here runs the project's code. */
public final class Looks {
  /** The frames of this class and of the probe lie above that of the test code. */
  private static final int OWN_FRAMES = 2;

  private Looks() {}

  public static void atResult(boolean result, int point) {
    Recorder.sight(point, result ? "dropped" : "dropped-false", null);
  }

  /** The sign is an exception that the JVM threw in the very method that shows it to the probe. */
  public static void atException(Throwable thrown, int point) {
    Class<?> type = thrown.getClass();
    if (type == NullPointerException.class || type == ArrayIndexOutOfBoundsException.class) {
      StackTraceElement[] origin = thrown.getStackTrace();
      StackTraceElement here = new Throwable().getStackTrace()[OWN_FRAMES];
      if (origin.length > 0
          && origin[0].getClassName().equals(here.getClassName())
          && origin[0].getMethodName().equals(here.getMethodName())) {
        Recorder.sight(point, "own-error", type.getSimpleName());
        return;
      }
    }
    Recorder.hit(point);
  }
}
