package java.greenrot;

import greenrot.agent.Session;
import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import greenrot.agent.record.ChildProcesses;
import greenrot.agent.record.Looks;
import greenrot.agent.record.Recorder;
import greenrot.agent.record.Seen;
import greenrot.agent.runners.Runner;
import java.util.Map;

/**
 * The entry points that instrumented code calls. Nothing here may throw into a test.
 *
 * <p>Only the JDK's own loaders may define a class under `java`, so even an isolating loader, such
 * as PowerMock's or an OSGi bundle's, has to take this one from the boot class path.
 */
public final class Probe {
  private Probe() {}

  public static void hit(int point) {
    if (!Seen.POINTS[point]) {
      record(point);
    }
  }

  /** Called at the start of an `assert` statement, with its class's `$assertionsDisabled`. */
  public static void keyword(boolean disabled, int point) {
    if (disabled && !Seen.POINTS[point]) {
      Session.trace().assertsDisabled(Session.plan().sourceOf(point));
    }
    hit(point);
  }

  /** Records what an assertion threw, and returns it for the caller to rethrow. */
  @DontInline
  @DontInlineOn8
  public static Throwable threw(Throwable thrown, int point) {
    try {
      Recorder.threw(thrown, point);
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      Recorder.lostSomething = true;
    }
    return thrown;
  }

  /** The result of a call that is a whole statement. */
  @DontInline
  @DontInlineOn8
  public static void dropped(boolean result, int point) {
    try {
      Looks.atResult(result, point);
    } catch (LinkageError | StackOverflowError | OutOfMemoryError e) {
      Recorder.lostSomething = true;
    }
  }

  /** An exception that the test expects. */
  @DontInline
  @DontInlineOn8
  public static void expected(Throwable thrown, int point) {
    try {
      Looks.atException(thrown, point);
    } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
      Recorder.lostSomething = true;
    }
  }

  /** A test framework reports something; `runner` is a position in {@link Runner#ALL}. */
  @DontInline
  @DontInlineOn8
  public static void event(int runner, String method, Object reporter, Object[] arguments) {
    try {
      Session.trace();
      Runner.ALL[runner].on(method, reporter, arguments);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      Runner.ALL[runner].reportBroken(e);
    }
  }

  /** Gives the environment for a process that is about to start. */
  public static Map<String, String> child(String[] command, Map<String, String> environment) {
    try {
      return ChildProcesses.starting(command, environment);
    } catch (RuntimeException e) {
      return environment;
    }
  }

  /** Gives the command for a process that is about to start, which `check` never changes. */
  public static String[] command(String[] command) {
    return command;
  }

  /** The slow path. It is separate so that `hit` stays small enough to be inlined anywhere. */
  @DontInline
  @DontInlineOn8
  private static void record(int point) {
    try {
      Recorder.hit(point);
    } catch (StackOverflowError | OutOfMemoryError e) {
      Recorder.lostSomething = true;
    }
  }
}
