package greenrot.agent.drivers;

import greenrot.agent.mutate.Driver;
import greenrot.agent.mutate.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.TestNGException;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** A selector is a class and a method. */
public final class TestNgDriver implements Driver {
  @Override
  public List<String> run(List<String> selectors, boolean allCases) {
    try {
      return runTogether(selectors);
    } catch (TestNGException oneCannotBeMade) {
      // Only its factory can make such a class, and the others need not suffer from that.
      Map<String, List<String>> byClass = new LinkedHashMap<>();
      selectors.forEach(it -> byClass.computeIfAbsent(Keys.head(it), name -> new ArrayList<>()).add(it));
      if (byClass.size() == 1) {
        return selectors;
      }
      List<String> failed = new ArrayList<>();
      for (List<String> own : byClass.values()) {
        failed.addAll(run(own, allCases));
      }
      return failed;
    }
  }

  private static List<String> runTogether(List<String> selectors) {
    Map<String, XmlClass> classes = new LinkedHashMap<>();
    for (String selector : selectors) {
      XmlClass chosen = classes.computeIfAbsent(Keys.head(selector), XmlClass::new);
      chosen.getIncludedMethods().add(new XmlInclude(Keys.tail(selector)));
    }
    XmlSuite suite = new XmlSuite();
    new XmlTest(suite).setXmlClasses(new ArrayList<>(classes.values()));
    TestListenerAdapter results = new TestListenerAdapter();
    TestNG testNg = new TestNG(false);
    testNg.setVerbose(0);
    testNg.setXmlSuites(Collections.singletonList(suite));
    testNg.addListener((ITestNGListener) results);
    testNg.run();
    // A failure of a set-up method or a data provider does not pass the hooks.
    List<ITestResult> failures = results.getConfigurationFailures();
    List<String> failed = new ArrayList<>(selectors);
    failed.removeIf(selector -> failures.stream().noneMatch(it -> isOf(it, selector, false))
        && results.getFailedTests().stream().noneMatch(it -> isOf(it, selector, true)));
    return failed;
  }

  private static boolean isOf(ITestResult result, String selector, boolean byMethod) {
    return result.getTestClass().getName().equals(Keys.head(selector))
        && (!byMethod || result.getMethod().getMethodName().equals(Keys.tail(selector)));
  }
}
