package greenrot.agent.runners;

import greenrot.agent.record.Outcome;
import greenrot.agent.record.Recorder;

/** JUnit 3, alone or inside a later one. */
final class JUnit3 extends Runner {
  JUnit3() {
    super("JUnit 3", new String[] {"junit/framework/TestResult"}, "startTest", "addError", "addFailure", "endTest");
  }

  @Override
  void handle(String event, Object reporter, Object[] arguments) throws ReflectiveOperationException {
    Object test = arguments[0];
    // Any other object is an adapter for a JUnit 4 test, which JUnit 4 reports itself.
    if (!Getters.isA(test, "junit.framework.TestCase")) {
      return;
    }
    // The test itself is not the key, because its `equals` may be test code.
    Object key = System.identityHashCode(test);
    if (event.equals("startTest")) {
      String name = String.valueOf(Getters.get(test, "getName"));
      Recorder.begin(reporter, key, TestMethods.nameOfCase(test.getClass().getName(), name));
    } else if (event.equals("endTest")) {
      Recorder.end(reporter, key);
    } else {
      Recorder.mark(reporter, key, Outcome.FAILED, (Throwable) arguments[1]);
    }
  }
}
