package greenrot.agent.runners;

import greenrot.agent.record.Outcome;

/** JUnit 3, alone or inside a later one. */
final class JUnit3 extends Runner {
  JUnit3() {
    super("JUnit 3", new String[] {"junit/framework/TestResult"}, "startTest", "addError", "addFailure", "endTest");
  }

  @Override
  public void handle(Listener listener, String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException {
    Object test = arguments[0];
    // Any other object is an adapter for a JUnit 4 test, which JUnit 4 reports itself.
    if (!Getters.isA(test, "junit.framework.TestCase")) {
      return;
    }
    // The test itself is not the key, because its `equals` may be test code.
    Object key = System.identityHashCode(test);
    if (event.equals("startTest")) {
      Case started = new Case(Case.Framework.JUNIT3);
      started.className = test.getClass().getName();
      started.method = String.valueOf(Getters.get(test, "getName"));
      listener.begin(reporter, key, started);
    } else if (event.equals("endTest")) {
      listener.end(reporter, key);
    } else {
      listener.mark(reporter, key, Outcome.FAILED, (Throwable) arguments[1]);
    }
  }
}
