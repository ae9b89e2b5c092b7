package greenrot.agent.mutate;

import greenrot.agent.record.Outcome;
import greenrot.agent.runners.Case;
import greenrot.agent.runners.Listener;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Follows the suite's own cases. A case that another one runs on its thread is a part of that one. */
public final class Cases implements Listener {
  /** Hears of one case at a time from each thread. */
  interface Sink {
    void began(Case test, Running running);

    void ended(Case test, Running running);

    void failedIn(Case group);
  }

  /** A case that has begun. */
  static final class Running {
    Outcome outcome = Outcome.PASSED;
    /** These two are for the survey. */
    long start;
    final BitSet reached = new BitSet();

    private final Thread thread = Thread.currentThread();
    private Object reporter;
    private Object key;
    private Case test;
  }

  private final Sink sink;
  private final List<Running> open = new ArrayList<>();

  Cases(Sink sink) {
    this.sink = sink;
  }

  @Override
  public synchronized void begin(Object reporter, Object key, Case test) {
    if (!test.isGroup && !isInsideACase()) {
      Running running = new Running();
      running.reporter = reporter;
      running.key = key;
      running.test = test;
      open.add(running);
      Children.areOfTests = true;
      sink.began(test, running);
    }
  }

  @Override
  public synchronized void mark(Object reporter, Object key, Outcome outcome, Throwable cause) {
    Running running = find(reporter, key);
    // The tests of a factory have the factory's reporter, and their failures are its failures.
    for (Running other : open) {
      boolean isPart = running == null && other.reporter == reporter && other.thread == Thread.currentThread();
      if ((other == running || isPart && outcome == Outcome.FAILED) && outcome.compareTo(other.outcome) > 0) {
        other.outcome = outcome;
      }
    }
  }

  @Override
  public synchronized void end(Object reporter, Object key) {
    Running running = find(reporter, key);
    if (running != null) {
      open.remove(running);
      sink.ended(running.test, running);
    }
  }

  @Override
  public void skipped(Object reporter, Case test) {
    // It has run nothing, so it can notice nothing.
  }

  @Override
  public synchronized void failedIn(Object reporter, Case group) {
    if (!isInsideACase()) {
      sink.failedIn(group);
    }
  }

  synchronized List<Running> running() {
    return new ArrayList<>(open);
  }

  /** Forgets the cases of a run that ended with an exception. */
  synchronized void reset() {
    open.clear();
  }

  private boolean isInsideACase() {
    for (Running running : open) {
      if (running.thread == Thread.currentThread()) {
        return true;
      }
    }
    return false;
  }

  private Running find(Object reporter, Object key) {
    for (Running running : open) {
      if (running.reporter == reporter && running.key.equals(key)) {
        return running;
      }
    }
    return null;
  }
}
