package greenrot.worker.wire;

/** A fault in what the user gave; its message is shown to them. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message);
  }
}
