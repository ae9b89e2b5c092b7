package greenrot.agent.record;

import greenrot.agent.Session;
import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Attributes each hit to a test case.
 *
 * <p>A thread's hits belong to the scope that it is in. Hits on a thread with no scope belong to
 * the one running case, or to no case once tests have been seen to run in parallel.
 */
public final class Recorder {
  /** Set when a hit or a record was lost, so that no finding rests on the incomplete trace. */
  public static volatile boolean lostSomething;

  private static final Object LOCK = new Object();
  private static final ThreadLocal<Scope> CURRENT = new ThreadLocal<>();
  private static final List<Scope> OPEN = new ArrayList<>();
  private static final BitSet OWNERLESS = new BitSet();

  private static Trace trace;
  private static volatile boolean parallel;

  private Recorder() {}

  public static void open(Trace opened) {
    synchronized (LOCK) {
      trace = opened;
    }
  }

  public static void hit(int point) {
    if (parallel && isKnownInParallel(point)) {
      return;
    }
    synchronized (LOCK) {
      Scope owner = owner();
      if (owner == null && parallel) {
        owner = adopt(point);
      }
      if (owner != null) {
        owner.hits.add(point);
        if (!owner.failures.isEmpty()) {
          // The site runs again, so only what it does this time counts.
          owner.failures.remove(point);
        }
        if (owner.test.entry == point && owner.bodyThread == null) {
          owner.bodyThread = Thread.currentThread();
        }
      } else if (!OWNERLESS.get(point)) {
        hitWithoutOwner(point);
      }
      if (!parallel) {
        Seen.mark(point);
      }
    }
  }

  @DontInline
  @DontInlineOn8
  private static void hitWithoutOwner(int point) {
    trace.write(new Json("hits").put("hits", new int[] {point}));
    OWNERLESS.set(point);
  }

  /** Assigns this thread to the case whose body it enters, as when a timeout moves the body. */
  private static Scope adopt(int point) {
    Scope waiting = null;
    for (Scope scope : OPEN) {
      if (scope.test != null && scope.test.entry == point && scope.bodyThread == null) {
        if (waiting != null) {
          return null;
        }
        waiting = scope;
      }
    }
    if (waiting == null || current() != null) {
      return null;
    }
    CURRENT.set(waiting);
    return waiting;
  }

  /** Reads without the lock, which would serialize the threads of a parallel run. */
  private static boolean isKnownInParallel(int point) {
    Scope scope = CURRENT.get();
    if (scope != null && scope.test != null && !scope.ended) {
      return scope.hits.contains(point) && scope.failures.isEmpty();
    }
    try {
      return OWNERLESS.get(point);
    } catch (IndexOutOfBoundsException growing) {
      return false;
    }
  }

  public static void threw(Throwable thrown, int site) {
    if (!Failure.isAssertionError(thrown)) {
      return;
    }
    int entry = Session.plan().outermostEntryOf(site);
    synchronized (LOCK) {
      Scope owner = owner();
      // A failure on a thread that an earlier test left running must not count against this test.
      if (owner == null || entry >= 0 && !owner.hits.contains(entry)) {
        return;
      }
      for (Failure inner : owner.failures.values()) {
        if (inner.isBehind(thrown)) {
          return;
        }
      }
      owner.failures.put(site, new Failure(thrown));
      Seen.POINTS[site] = false;
    }
  }

  /** Notes a sign for the suspicion at this point. `className` may be null. */
  static void sight(int point, String sign, String className) {
    synchronized (LOCK) {
      Scope owner = owner();
      if (owner != null) {
        owner.sightings = owner.sightings == null ? new HashMap<String, Json>() : owner.sightings;
        Json record = new Json("sighting").put("case", owner.caseId).put("at", point);
        owner.sightings.put(sign.concat(String.valueOf(point)), record.put("sign", sign).put("class", className));
      }
    }
  }

  /** Notes that a child process is starting, and returns whether a running case started it. */
  static boolean noteChild(boolean isJvm) {
    synchronized (LOCK) {
      Scope owner = owner();
      boolean inCase = false;
      for (Scope scope : OPEN) {
        if (scope.test != null && (owner == null || scope == owner)) {
          scope.startedJvm |= isJvm;
          inCase = true;
        }
      }
      return inCase;
    }
  }

  /** Opens a scope on this thread: a case or, if `test` is null, something like a test class. */
  public static void begin(Object reporter, Object key, TestName test) {
    synchronized (LOCK) {
      Scope outer = surrounding();
      TestName owner = test;
      if (outer != null && outer.withinCase && (outer.reporter != reporter || outer.test == null)) {
        if (test != null && outer.test != null && outer.test.id.equals(test.id)) {
          // One framework runs another's test, and both report it.
          return;
        }
        // A test may run other tests, which may be meant to fail. Those are not cases.
        owner = outer.reporter == reporter && isTopLevel(outer) ? test : null;
      }
      Scope scope = new Scope(reporter, key, outer, owner);
      for (Scope other : OPEN) {
        boolean isBusy = other.test != null || owner != null && isLeaf(other);
        parallel |= isBusy && other.thread != scope.thread && other.bodyThread != scope.thread;
      }
      OPEN.add(scope);
      CURRENT.set(scope);
      Seen.clear();
      if (owner != null) {
        scope.caseId = start(owner);
      }
    }
  }

  /** Notes a case's outcome before the case ends. */
  public static void mark(Object reporter, Object key, Outcome outcome, Throwable cause) {
    synchronized (LOCK) {
      Scope scope = find(reporter, key);
      if (scope != null && outcome.compareTo(scope.outcome) > 0) {
        scope.outcome = outcome;
        scope.cause = cause;
      }
    }
  }

  public static void end(Object reporter, Object key) {
    Scope scope;
    int[] hits;
    synchronized (LOCK) {
      scope = find(reporter, key);
      if (scope == null) {
        return;
      }
      hits = scope.hits.toArray();
      scope.ended = true;
      OPEN.remove(scope);
      Seen.clear();
      // Some tests check that their threads leave no thread-local values behind.
      if (current() == null) {
        CURRENT.remove();
      }
    }
    // `getMessage` may run test code, so the records are written outside the lock.
    if (scope.test != null) {
      writeEnd(scope, hits);
    }
  }

  /** Records a test that the framework skipped without starting it. */
  public static void skipped(Object reporter, TestName test) {
    synchronized (LOCK) {
      Scope outer = surrounding();
      if (outer == null || !outer.withinCase || outer.reporter == reporter && isTopLevel(outer)) {
        trace.write(new Json("end").put("case", start(test)).put("outcome", Outcome.SKIPPED.word));
      }
    }
  }

  private static String start(TestName test) {
    String caseId = trace.newCase();
    Json record = new Json("start").put("case", caseId).put("test", test.id);
    if (test.source != null) {
      record.putBody(test.source.path, test.function);
    }
    trace.write(record);
    return caseId;
  }

  private static void writeEnd(Scope scope, int[] hits) {
    if (lostSomething) {
      trace.unobserved(scope.test.id, "the agent ran out of stack, memory or disk space");
      // Report every point as hit outside any case, which blocks findings about code not run.
      BitSet all = new BitSet();
      all.set(0, Seen.POINTS.length);
      synchronized (LOCK) {
        all.andNot(OWNERLESS);
        OWNERLESS.or(all);
        lostSomething = false;
      }
      trace.write(new Json("hits").put("hits", all));
    }
    if (scope.sightings != null) {
      for (Json sighting : scope.sightings.values()) {
        trace.write(sighting);
      }
    }
    for (Map.Entry<Integer, Failure> entry : scope.failures.entrySet()) {
      Thread thread = entry.getValue().thread;
      trace.write(new Json("failure")
          .put("case", scope.caseId)
          .put("at", entry.getKey())
          .put("message", Failure.describe(entry.getValue().error))
          .put("other_thread", thread != scope.thread && thread != scope.bodyThread));
    }
    trace.write(new Json("end")
        .put("case", scope.caseId)
        .put("outcome", scope.outcome.word)
        .put("hits", hits)
        .put("message", scope.cause == null ? null : Failure.describe(scope.cause))
        .put("unwatched_child", scope.startedJvm));
  }

  private static Scope owner() {
    Scope scope = current();
    if (scope == null && !parallel && !OPEN.isEmpty()) {
      scope = OPEN.get(OPEN.size() - 1);
    }
    return scope != null && scope.test != null ? scope : null;
  }

  @DontInline
  @DontInlineOn8
  private static Scope current() {
    Scope last = CURRENT.get();
    Scope scope = last;
    while (scope != null && scope.ended) {
      scope = scope.outer;
    }
    if (scope != null && scope != last) {
      CURRENT.set(scope);
    }
    return scope;
  }

  /** The scope of this thread, or the case whose body a timeout has moved to it. */
  private static Scope surrounding() {
    Scope scope = current();
    for (int i = 0; scope == null && i < OPEN.size(); i++) {
      scope = OPEN.get(i).bodyThread == Thread.currentThread() ? OPEN.get(i) : null;
    }
    return scope;
  }

  /** Whether no other framework's case surrounds the scope. */
  private static boolean isTopLevel(Scope scope) {
    for (Scope outer = scope.outer; outer != null; outer = outer.outer) {
      if (outer.test != null && outer.reporter != scope.reporter) {
        return false;
      }
    }
    return true;
  }

  /** Whether the scope may be running code of its own, such as a class's set-up. */
  private static boolean isLeaf(Scope scope) {
    for (Scope other : OPEN) {
      if (other.outer == scope) {
        return false;
      }
    }
    return true;
  }

  private static Scope find(Object reporter, Object key) {
    // Cases that run side by side may have equal keys, so this thread's own come first.
    for (Scope scope = current(); scope != null; scope = scope.outer) {
      if (!scope.ended && scope.is(reporter, key)) {
        return scope;
      }
    }
    for (Scope scope : OPEN) {
      if (scope.is(reporter, key)) {
        return scope;
      }
    }
    return null;
  }
}
