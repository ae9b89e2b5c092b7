package greenrot.agent.runners;

import static greenrot.agent.runners.Getters.get;

import greenrot.agent.record.Outcome;
import greenrot.agent.record.Recorder;
import greenrot.agent.record.TestName;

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
  void handle(String event, Object reporter, Object[] arguments) throws ReflectiveOperationException {
    Object subject = arguments[0];
    switch (event) {
      case "fireTestStarted":
        Recorder.begin(reporter, subject, name(subject));
        break;
      case "fireTestFinished":
        Recorder.end(reporter, subject);
        break;
      case "fireTestIgnored":
        // Some runners report a failed assumption like this, in the middle of the test.
        Recorder.mark(reporter, subject, Outcome.SKIPPED, null);
        Recorder.skipped(reporter, name(subject));
        break;
      default:
        Outcome outcome = event.equals("fireTestFailure") ? Outcome.FAILED : Outcome.SKIPPED;
        Recorder.mark(reporter, get(subject, "getDescription"), outcome, (Throwable) get(subject, "getException"));
    }
  }

  /** Parses the display name `method(class)`, as getters for its parts came only in JUnit 4.6. */
  private static TestName name(Object description) throws ReflectiveOperationException {
    String text = (String) get(description, "getDisplayName");
    int open = text.lastIndexOf('(');
    if (open < 0 || !text.endsWith(")")) {
      return new TestName(text);
    }
    return TestMethods.nameOfCase(text.substring(open + 1, text.length() - 1), text.substring(0, open));
  }
}
