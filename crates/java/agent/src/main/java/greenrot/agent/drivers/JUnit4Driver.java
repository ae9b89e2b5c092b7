package greenrot.agent.drivers;

import greenrot.agent.mutate.Driver;
import greenrot.agent.mutate.Keys;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;

/** A selector is a class and a display name. */
public final class JUnit4Driver implements Driver {
  @Override
  public List<String> run(List<String> selectors, boolean allCases) {
    Map<String, Set<String>> classes = new LinkedHashMap<>();
    for (String selector : selectors) {
      classes.computeIfAbsent(Keys.head(selector), name -> new HashSet<>()).add(nameOf(Keys.tail(selector), allCases));
    }
    for (Map.Entry<String, Set<String>> chosen : classes.entrySet()) {
      try {
        Class<?> type = Class.forName(chosen.getKey(), false, getClass().getClassLoader());
        Runner runner = Request.aClass(type).getRunner();
        new Named(chosen.getValue(), allCases).apply(runner);
        new JUnitCore().run(runner);
      } catch (ClassNotFoundException | NoTestsRemainException e) {
        // Its tests are missing from the outcome, which is how greenrot learns of them.
      }
    }
    return Collections.emptyList();
  }

  private static String nameOf(String displayName, boolean allCases) {
    return allCases ? displayName.split("[\\[( ]", -1)[0] : Keys.steady(displayName);
  }

  private static final class Named extends Filter {
    private final Set<String> names;
    private final boolean allCases;

    Named(Set<String> names, boolean allCases) {
      this.allCases = allCases;
      this.names = names;
    }

    @Override
    public boolean shouldRun(Description description) {
      // On JDK 8, a lambda that names this class would make the boot class loader load it too.
      for (Description child : description.getChildren()) {
        if (shouldRun(child)) {
          return true;
        }
      }
      return description.isTest() && names.contains(nameOf(description.getDisplayName(), allCases));
    }

    @Override
    public String describe() {
      return "the tests that greenrot has chosen";
    }
  }
}
