package shapes;

import static org.hamcrest.CoreMatchers.is;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.*;
import org.junit.*;
import org.junit.rules.*;
import org.junit.runner.*;
import org.junit.runners.Parameterized;
import org.junit.runners.model.Statement;

/** JUnit 4's rules and runners. */
@RunWith(Parameterized.class)
public class RunnerTest {
  @Parameterized.Parameter public int number;
  @Rule public final ExpectedException thrown = ExpectedException.none();
  @Rule public final ErrorCollector errors = new ErrorCollector();
  @Rule public final Timeout timeout = Timeout.seconds(60);

  @Rule
  public final TestRule forgetful = (base, description) -> new Statement() {
    @Override
    public void evaluate() throws Throwable {
      if (!description.getMethodName().startsWith("ruleSkips")) base.evaluate();
    }
  };

  @Parameterized.Parameters(name = "number ({0})")
  public static List<Integer> numbers() {
    return Arrays.asList(1, 2);
  }

  @BeforeClass
  public static void once() {
    assertEquals(2, numbers().size());
  }

  @Test
  public void casesAreJudgedTogether() {
    if (number == 1) assertThat(number, is(1));
    else errors.checkThat(number, is(2));
  }

  @Test
  public void noCaseGetsThere() {
    if (number > 2) errors.checkThat(number, is(3)); // expect: context-dependent branch-not-taken warning
  }

  @Test
  public void expectedByARule() {
    thrown.expect(NumberFormatException.class);
    Integer.parseInt("no");
    assertThat(number, is(0)); // expect: fully-rotten after-exception error
  }

  @Test
  public void ruleSkipsTheBody() {
    assertEquals(0, number); // expect: fully-rotten never-called error
  }

  @Test
  public void oneCaseIsSkipped() {
    Assume.assumeTrue(number == 1);
    assertEquals(1, number);
    if (number == 2) assertEquals(2, number); // expect: context-dependent branch-not-taken note
  }

  @Ignore
  @Test
  public void ignored() {
    assertEquals(0, number);
  }

  @Test
  public void runsATestThatFailsByDesign() {
    assertFalse(JUnitCore.runClasses(Sample.class).wasSuccessful());
  }

  public static class Sample {
    @Test
    public void fails() {
      assertEquals(1, Integer.parseInt("2"));
      assertTrue(Boolean.parseBoolean("true"));
    }
  }
}
