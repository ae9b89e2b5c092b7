package greenrot.agent.runners;

import static greenrot.agent.runners.Getters.get;

import greenrot.agent.record.Outcome;
import java.lang.reflect.Method;

/** TestNG 6 and 7. Its listeners are called only after set-up, so this hooks its invoker. */
final class TestNg extends Runner {
  private static final String INVOKE = "invokeMethod";
  private static final int SUCCESS = 1;
  private static final int SKIP = 3;

  TestNg() {
    super(
        "TestNG",
        new String[] {
          "org/testng/internal/Invoker", "org/testng/internal/TestInvoker", "org/testng/internal/invokers/TestInvoker"
        },
        INVOKE,
        RETURNED + INVOKE,
        RETURNED + "registerSkippedTestResult");
  }

  @Override
  public void handle(Listener listener, String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException {
    Thread key = Thread.currentThread();
    if (event.equals(INVOKE)) {
      listener.begin(reporter, key, name(testMethod(arguments)));
    } else if (event.equals(RETURNED + INVOKE)) {
      int status = (Integer) get(arguments[0], "getStatus");
      Outcome outcome = status == SUCCESS ? Outcome.PASSED : status == SKIP ? Outcome.SKIPPED : Outcome.FAILED;
      listener.mark(reporter, key, outcome, (Throwable) get(arguments[0], "getThrowable"));
      listener.end(reporter, key);
    } else {
      listener.skipped(reporter, name(get(arguments[0], "getMethod")));
    }
  }

  /** TestNG 6 passes the method itself, and 7 an object that holds it. */
  private static Object testMethod(Object[] arguments) throws ReflectiveOperationException {
    for (Object argument : arguments) {
      if (Getters.isA(argument, "org.testng.internal.BaseTestMethod")
          || Getters.isA(argument, "org.testng.internal.WrappedTestNGMethod")) {
        return argument;
      }
    }
    return get(arguments[0], "getTestMethod");
  }

  private static Case name(Object testMethod) throws ReflectiveOperationException {
    Method method = (Method) get(get(testMethod, "getConstructorOrMethod"), "getMethod");
    Class<?> testClass = (Class<?>) get(get(testMethod, "getTestClass"), "getRealClass");
    StringBuilder parameters = new StringBuilder();
    for (Class<?> type : method.getParameterTypes()) {
      parameters.append(parameters.length() == 0 ? "" : ",").append(type.getName());
    }
    Case test = new Case(Case.Framework.TESTNG);
    test.className = testClass.getName();
    test.method = method.getName();
    test.parameters = parameters.toString();
    return test;
  }
}
