package greenrot.agent.record;

import greenrot.agent.plan.Source;

/** A test's id, and its function where that is in watched code. */
public final class TestName {
  final String id;
  final Source source;
  /** The function's index in its file, and its entry point. Either may be -1. */
  final int function;
  final int entry;

  public TestName(String id) {
    this(id, null, -1, -1);
  }

  public TestName(String id, Source source, int function, int entry) {
    this.id = id;
    this.source = source;
    this.function = function;
    this.entry = entry;
  }
}
