package greenrot.agent.runners;

import static greenrot.agent.runners.Getters.get;

import greenrot.agent.record.Outcome;

/** JUnit 4, with any runner. */
final class JUnit4 extends Runner {
  JUnit4() {
    super(
        "JUnit 4",
        new String[] {"org/junit/runner/notification/RunNotifier"},
        "fireTestStarted",
        "fireTestFailure",
        "fireTestAssumptionFailed",
        "fireTestIgnored",
        "fireTestFinished");
  }

  @Override
  public void handle(Listener listener, String event, Object reporter, Object[] arguments)
      throws ReflectiveOperationException {
    Object subject = arguments[0];
    switch (event) {
      case "fireTestStarted":
        listener.begin(reporter, subject, name(subject));
        break;
      case "fireTestFinished":
        listener.end(reporter, subject);
        break;
      case "fireTestIgnored":
        // Some runners report a failed assumption like this, in the middle of the test.
        listener.mark(reporter, subject, Outcome.SKIPPED, null);
        listener.skipped(reporter, name(subject));
        break;
      default:
        Outcome outcome = event.equals("fireTestFailure") ? Outcome.FAILED : Outcome.SKIPPED;
        Object description = get(subject, "getDescription");
        listener.mark(reporter, description, outcome, (Throwable) get(subject, "getException"));
        if (outcome == Outcome.FAILED) {
          listener.failedIn(reporter, name(description));
        }
    }
  }

  /** Parses the display name `method(class)`, as getters for its parts came only in JUnit 4.6. */
  private static Case name(Object description) throws ReflectiveOperationException {
    Case test = new Case(Case.Framework.JUNIT4);
    test.id = (String) get(description, "getDisplayName");
    int open = test.id.lastIndexOf('(');
    if (open >= 0 && test.id.endsWith(")")) {
      test.className = test.id.substring(open + 1, test.id.length() - 1);
      test.method = test.id.substring(0, open);
    }
    return test;
  }
}
