package greenrot.agent.runners;

import greenrot.agent.record.Outcome;
import greenrot.agent.record.Recorder;
import greenrot.agent.record.TestName;

/** The listener of `check`, which names each case by the plan and hands it to the recorder. */
public final class Recording implements Listener {
  public static final Listener INSTANCE = new Recording();

  private Recording() {}

  @Override
  public void begin(Object reporter, Object key, Case test) {
    Recorder.begin(reporter, key, test.isGroup ? null : name(test));
  }

  @Override
  public void mark(Object reporter, Object key, Outcome outcome, Throwable cause) {
    Recorder.mark(reporter, key, outcome, cause);
  }

  @Override
  public void end(Object reporter, Object key) {
    Recorder.end(reporter, key);
  }

  @Override
  public void skipped(Object reporter, Case test) {
    Recorder.skipped(reporter, name(test));
  }

  @Override
  public void failedIn(Object reporter, Case group) {
    // The group's tests are missing from the trace, which tells the verdict enough.
  }

  private static TestName name(Case test) {
    if (test.method == null) {
      return test.className == null ? new TestName(test.id) : TestMethods.nameInClass(test.id, test.className);
    }
    return test.framework == Case.Framework.JUNIT3 || test.framework == Case.Framework.JUNIT4
        ? TestMethods.nameOfCase(test.className, test.method)
        : TestMethods.name(test.className, test.method, test.parameters);
  }
}
