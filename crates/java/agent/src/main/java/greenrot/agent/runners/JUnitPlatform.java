package greenrot.agent.runners;

import static greenrot.agent.runners.Getters.get;

import greenrot.agent.record.Outcome;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** JUnit 5 and 6, and any other engine of their platform. */
final class JUnitPlatform extends Runner {
  private static final String SOURCES = "org.junit.platform.engine.support.descriptor.";
  private static final String FACTORY = "/[test-factory:";

  /** For each running test factory that has made a test, whether any of its tests has passed. */
  private final Map<Object, Boolean> factories =
      Collections.synchronizedMap(new IdentityHashMap<Object, Boolean>());

  JUnitPlatform() {
    super(
        "JUnit Platform",
        new String[] {
          "org/junit/platform/launcher/core/ExecutionListenerAdapter",
          "org/junit/platform/testkit/engine/ExecutionRecorder"
        },
        "executionStarted",
        "executionFinished",
        "executionSkipped");
  }

  @Override
  public void handle(Listener listener, String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException {
    Object descriptor = arguments[0];
    String id = get(descriptor, "getUniqueId").toString();
    // These engines wrap JUnit 4 and TestNG, which the agent follows directly and more exactly.
    if (id.contains("[engine:junit-vintage]") || id.contains("[engine:testng]")) {
      return;
    }
    if (event.equals("executionStarted")) {
      // A factory's own body is part of the test, as are the dynamic tests that it makes.
      boolean isCase = isTest(descriptor) || factoryOf(descriptor, id) == descriptor;
      listener.begin(reporter, descriptor, isCase ? name(descriptor, id) : group(id));
    } else if (event.equals("executionFinished")) {
      finished(listener, reporter, descriptor, id, arguments[1]);
    } else {
      skipped(listener, reporter, descriptor);
    }
  }

  private void finished(Listener listener, Object reporter, Object descriptor, String id, Object result)
      throws ReflectiveOperationException {
    String status = get(result, "getStatus").toString();
    Outcome outcome =
        status.equals("SUCCESSFUL") ? Outcome.PASSED : status.equals("ABORTED") ? Outcome.SKIPPED : Outcome.FAILED;
    Object factory = factoryOf(descriptor, id);
    if (factory == descriptor) {
      if (Boolean.FALSE.equals(factories.remove(factory)) && outcome == Outcome.PASSED) {
        outcome = Outcome.SKIPPED;
      }
    } else if (factory != null && isTest(descriptor)) {
      if (outcome == Outcome.PASSED) {
        factories.put(factory, true);
      } else {
        factories.putIfAbsent(factory, false);
      }
    }
    listener.mark(reporter, descriptor, outcome, (Throwable) get(result, "getThrowable"));
    if (outcome == Outcome.FAILED) {
      listener.failedIn(reporter, group(id));
    }
    listener.end(reporter, descriptor);
  }

  private static void skipped(Listener listener, Object reporter, Object descriptor)
      throws ReflectiveOperationException {
    if (isTest(descriptor) || Getters.isA(get(descriptor, "getSource"), SOURCES + "MethodSource")) {
      listener.skipped(reporter, name(descriptor, get(descriptor, "getUniqueId").toString()));
      return;
    }
    for (Object child : (Set<?>) get(descriptor, "getChildren")) {
      skipped(listener, reporter, child);
    }
  }

  private static boolean isTest(Object descriptor) throws ReflectiveOperationException {
    return (Boolean) get(descriptor, "isTest");
  }

  private static Object factoryOf(Object descriptor, String id) throws ReflectiveOperationException {
    int start = id.indexOf(FACTORY);
    if (start < 0) {
      return null;
    }
    Object factory = descriptor;
    for (int at = id.indexOf("]/[", start); at >= 0 && factory != null; at = id.indexOf("]/[", at + 1)) {
      factory = get(factory, "getParent");
    }
    return factory;
  }

  /** Engines such as Kotest and ScalaTest name only the class around a test. */
  private static String classOf(Object descriptor) throws ReflectiveOperationException {
    for (Object outer = descriptor; outer != null; outer = get(outer, "getParent")) {
      Object source = get(outer, "getSource");
      if (Getters.isA(source, SOURCES + "ClassSource")) {
        return (String) get(source, "getClassName");
      }
    }
    return "";
  }

  private static Case name(Object descriptor, String id) throws ReflectiveOperationException {
    Object factory = factoryOf(descriptor, id);
    Object source = get(factory != null ? factory : descriptor, "getSource");
    Case test = new Case(Case.Framework.PLATFORM);
    test.id = id;
    if (!Getters.isA(source, SOURCES + "MethodSource")) {
      test.className = classOf(descriptor);
      return test;
    }
    String parameters = (String) get(source, "getMethodParameterTypes");
    test.className = (String) get(source, "getClassName");
    test.method = (String) get(source, "getMethodName");
    test.parameters = parameters == null ? null : parameters.replace(" ", "");
    return test;
  }

  private static Case group(String id) {
    Case group = new Case(Case.Framework.PLATFORM);
    group.id = id;
    group.isGroup = true;
    return group;
  }
}
