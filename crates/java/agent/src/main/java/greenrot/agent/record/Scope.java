package greenrot.agent.record;

import java.util.LinkedHashMap;
import java.util.Map;

/** What a thread is in the middle of: a case, or something whose hits are no test's own. */
final class Scope {
  /** The object through which the framework reported it, and its own name for it. */
  final Object reporter;
  final Object key;
  final Thread thread = Thread.currentThread();
  final Scope outer;
  /** Null where it is not a case. */
  final TestName test;
  /** Whether it is a case, or inside one. A test that starts here is run by another test. */
  final boolean withinCase;
  final Hits hits = new Hits();
  final Map<Integer, Failure> failures = new LinkedHashMap<>();

  String caseId;
  Thread bodyThread;
  Outcome outcome = Outcome.PASSED;
  Throwable cause;
  boolean startedJvm;
  volatile boolean ended;

  Scope(Object reporter, Object key, Scope outer, TestName test) {
    this.reporter = reporter;
    this.key = key;
    this.outer = outer;
    this.test = test;
    withinCase = test != null || outer != null && outer.withinCase;
  }

  boolean is(Object otherReporter, Object otherKey) {
    return reporter == otherReporter && (key == otherKey || key.equals(otherKey));
  }
}
