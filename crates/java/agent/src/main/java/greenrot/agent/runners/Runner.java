package greenrot.agent.runners;

import greenrot.agent.Session;
import greenrot.agent.record.Facts;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;

/**
 * Follows one test framework through the calls that it makes to report its tests. Those calls are
 * instrumented, since a listener depends on class loaders and on a launcher's settings.
 */
public abstract class Runner {
  public static final Runner[] ALL = {new JUnitPlatform(), new JUnit4(), new JUnit3(), new TestNg()};

  /** Put before a method's name for the event of its return, whose one argument is its result. */
  public static final String RETURNED = "returned ";

  /** The internal names of the classes that report. */
  public final List<String> classes;
  /** Their methods whose calls are events, and those whose returns are. */
  public final List<String> events;

  private final String name;
  private volatile boolean announced;

  Runner(String name, String[] classes, String... events) {
    this.name = name;
    this.classes = Arrays.asList(classes);
    this.events = Arrays.asList(events);
  }

  public final void on(String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException {
    if (!announced) {
      announced = true;
      Session.trace().facts(Facts.ran(name));
    }
    handle(event, reporter, arguments);
  }

  public final void reportBroken(Throwable cause) {
    try {
      Session.trace().unobserved(name, "the agent does not understand this version of it: " + cause);
    } catch (UncheckedIOException runIsOver) {
      // There is nowhere to say so, and the tests must go on.
    }
  }

  abstract void handle(String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException;
}
