package greenrot.agent.record;

import java.util.LinkedHashMap;
import java.util.Map;

/** What a thread is running: a case, or something whose hits belong to no test. */
final class Scope {
  /** The framework's object that reported the scope. `key` identifies the scope to it. */
  final Object reporter;
  final Object key;
  final Thread thread = Thread.currentThread();
  final Scope outer;
  /** Null if the scope is not a case. */
  final TestName test;
  /** Whether the scope is a case or inside one. A test that starts here is run by another test. */
  final boolean withinCase;
  final Hits hits = new Hits();
  final Map<Integer, Failure> failures = new LinkedHashMap<>();

  /** Null until there is one. The key is a point and a sign. */
  Map<String, Json> sightings;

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
