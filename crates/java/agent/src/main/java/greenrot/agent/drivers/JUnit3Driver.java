package greenrot.agent.drivers;

import greenrot.agent.mutate.Driver;
import greenrot.agent.mutate.Keys;
import java.util.Collections;
import java.util.List;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** A selector is a class and a test's name. */
public final class JUnit3Driver implements Driver {
  @Override
  public List<String> run(List<String> selectors, boolean allCases) throws ClassNotFoundException {
    for (String selector : selectors) {
      Class<?> type = Class.forName(Keys.head(selector), false, getClass().getClassLoader());
      TestSuite.createTest(type, Keys.tail(selector)).run(new TestResult());
    }
    return Collections.emptyList();
  }
}
