package greenrot.agent.record;

/** An assertion error that a site threw. */
final class Failure {
  private static final int LONGEST_MESSAGE = 2000;
  private static final int DEEPEST_CAUSE = 8;

  final Throwable error;
  final Thread thread = Thread.currentThread();

  Failure(Throwable error) {
    this.error = error;
  }

  static boolean isAssertionError(Throwable thrown) {
    // Before JUnit 4, `AssertionFailedError` did not extend `AssertionError`.
    return thrown instanceof AssertionError
        || thrown instanceof Error && thrown.getClass().getName().startsWith("junit.framework.");
  }

  /** Whether `thrown` is this failure or wraps it, as `assertAll` does. */
  boolean isBehind(Throwable thrown) {
    Throwable next = thrown;
    for (int depth = 0; next != null && depth < DEEPEST_CAUSE; depth++) {
      if (next == error) {
        return true;
      }
      for (Throwable suppressed : next.getSuppressed()) {
        if (suppressed == error) {
          return true;
        }
      }
      next = next.getCause();
    }
    return false;
  }

  static String describe(Throwable thrown) {
    String message;
    try {
      message = isAssertionError(thrown) ? thrown.getMessage() : thrown.toString();
    } catch (RuntimeException e) {
      message = null;
    }
    if (message == null) {
      return thrown.getClass().getName();
    }
    return message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) : message;
  }
}
