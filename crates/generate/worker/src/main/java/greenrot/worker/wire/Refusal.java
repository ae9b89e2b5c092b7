package greenrot.worker.wire;

/** An error in the user's input, whose message is shown to the user. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message);
  }
}
