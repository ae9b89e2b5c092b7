package greenrot.worker.run;

/** The way from a test's variable to a value, as source and as code that follows it. */
final class Path {
  interface Step {
    Object from(Object value) throws Exception;
  }

  static final Path START = new Path("", value -> value, false);

  /** What follows the variable's name, such as `.getItems().size()`. */
  final String text;

  final Step reader;

  /** Whether a method on the way declares an exception. */
  final boolean mayThrow;

  /** Whether the last step is a getter of a JDK container, for which AssertJ has its own word. */
  boolean endsInJdk;

  private Path(String text, Step reader, boolean mayThrow) {
    this.text = text;
    this.reader = reader;
    this.mayThrow = mayThrow;
  }

  Path then(String more, Step step) {
    return then(more, step, false);
  }

  Path thenOfJdk(String more, Step step) {
    Path path = then(more, step);
    path.endsInJdk = true;
    return path;
  }

  Path then(String more, Step step, boolean throwing) {
    return new Path(text + more, value -> step.from(reader.from(value)), mayThrow || throwing);
  }
}
