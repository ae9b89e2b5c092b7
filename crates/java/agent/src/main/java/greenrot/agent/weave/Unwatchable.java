package greenrot.agent.weave;

/** A class cannot be trusted to show what its source does. The message is a cause for the user. */
final class Unwatchable extends Exception {
  private static final long serialVersionUID = 1;

  Unwatchable(String cause) {
    super(cause);
  }

  static Unwatchable mismatch() {
    return new Unwatchable("its class file does not match its source; compile the tests again");
  }
}
