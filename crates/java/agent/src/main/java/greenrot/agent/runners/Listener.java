package greenrot.agent.runners;

import greenrot.agent.record.Outcome;

/** Hears of the tests of any framework. A running case is known by its reporter and a key. */
public interface Listener {
  void begin(Object reporter, Object key, Case test);

  /** Notes a case's outcome before the case ends. */
  void mark(Object reporter, Object key, Outcome outcome, Throwable cause);

  void end(Object reporter, Object key);

  /** The framework skipped a test without starting it. */
  void skipped(Object reporter, Case test);

  /** Something failed that may be no case, such as the set-up of a class. */
  void failedIn(Object reporter, Case group);
}
