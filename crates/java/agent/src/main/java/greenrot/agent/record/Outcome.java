package greenrot.agent.record;

/** How a case ended. Where a framework reports several things, the last one listed here holds. */
public enum Outcome {
  PASSED("passed"),
  SKIPPED("skipped"),
  FAILED("failed");

  final String word;

  Outcome(String word) {
    this.word = word;
  }
}
