package greenrot.agent.weave;

/** Thrown when a class cannot be matched to its source. The message is shown to the user. */
final class Unwatchable extends Exception {
  private static final long serialVersionUID = 1;

  Unwatchable(String cause) {
    super(cause);
  }

  static Unwatchable mismatch() {
    return new Unwatchable("its class file does not match its source; compile the tests again");
  }
}
