package greenrot.agent.runners;

import greenrot.agent.Session;
import greenrot.agent.record.Facts;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;

/**
 * Follows one test framework through the calls that it makes to report its tests. The agent
 * instruments those calls, since a listener would depend on class loaders and launcher settings.
 */
public abstract class Runner {
  public static final Runner[] ALL = {new JUnitPlatform(), new JUnit4(), new JUnit3(), new TestNg()};

  /** The prefix for the event of a method's return. That event's only argument is the result. */
  public static final String RETURNED = "returned ";

  /** The internal names of the framework's classes that report tests. */
  public final List<String> classes;
  /** The methods whose calls are events, or whose returns are if prefixed with RETURNED. */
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
    handle(Recording.INSTANCE, event, reporter, arguments);
  }

  public final void reportBroken(Throwable cause) {
    try {
      Session.trace().unobserved(name, "the agent does not understand this version of it: " + cause);
    } catch (UncheckedIOException runIsOver) {
      // The trace cannot be opened, so the problem goes unreported and the tests go on.
    }
  }

  /** Tells the listener what the event means. */
  public abstract void handle(Listener listener, String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException;
}
