package greenrot.agent.record;

/** How a case ended. If a framework reports several outcomes, the last one listed here wins. */
public enum Outcome {
  PASSED("passed"),
  SKIPPED("skipped"),
  FAILED("failed");

  public final String word;

  Outcome(String word) {
    this.word = word;
  }
}
