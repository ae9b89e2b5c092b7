package greenrot.agent.record;

import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;

/** A test's id, and its function where that is in watched code. */
public final class TestName {
  final String id;
  final Source source;
  final Unit body;

  public TestName(String id, Source source, Unit body) {
    this.id = id;
    this.source = source;
    this.body = body;
  }

  public TestName withId(String other) {
    return new TestName(other, source, body);
  }
}
