package ng;

import static org.testng.Assert.*;

import java.util.*;
import org.testng.SkipException;
import org.testng.annotations.*;
import org.testng.asserts.SoftAssert;

public class ShopTest extends Contract {
  private final List<String> none = new ArrayList<>();

  @BeforeMethod
  public void prepare() {
    assertTrue(none.isEmpty());
    for (String each : none) assertNotNull(each); // expect: fully-rotten empty-loop note
  }

  @Override
  List<String> names() {
    return none;
  }

  @DataProvider
  public Object[][] numbers() {
    return new Object[][] {{1}, {2}};
  }

  @Test
  public void emptyLoop() {
    for (String each : none) assertEquals(each, "a", "the message goes last"); // expect: fully-rotten empty-loop error
  }

  @Test(dataProvider = "numbers")
  public void casesAreJudgedTogether(int number) {
    if (number == 1) assertEquals(number, 1);
    else assertEquals(number, 2);
  }

  @Test(expectedExceptions = IndexOutOfBoundsException.class)
  public void behindTheThrowingLine() {
    none.get(0);
    assertTrue(none.isEmpty()); // expect: fully-rotten after-exception error
  }

  @Test
  public void insideExpectThrows() {
    expectThrows(IndexOutOfBoundsException.class, () -> {
      none.get(0);
      assertTrue(none.isEmpty()); // expect: fully-rotten after-exception error
    });
  }

  @Test(timeOut = 60_000, invocationCount = 2)
  public void onTheThreadOfATimeout() {
    try {
      assertEquals(none.size(), 1); // expect: swallowed-failure caught error
    } catch (Throwable ignored) {
    }
  }

  @Test
  public void insteadOfFail() {
    if (!none.isEmpty()) assertTrue(false, "not empty"); // expect: missed-fail constant-false warning
  }

  @Test
  public void softAssertionsAreNeverReported() {
    SoftAssert softly = new SoftAssert();
    softly.assertEquals(none.size(), 1); // expect: cannot-fail unfinished error
  }

  @Test
  public void skipped() {
    if (none.isEmpty()) throw new SkipException("nothing there");
    assertEquals(none.get(0), "a");
  }

  @Test(dependsOnMethods = "skipped")
  public void skippedWithIt() {
    assertEquals(none.get(0), "a");
  }

  public void testWithoutAnnotation() { // expect: never-run not-collected error
    assertEquals(none.size(), 1);
  }

  @Test
  public int returnsAValue() { // expect: never-run not-collected error
    assertEquals("coins".length(), 9);
    return 9;
  }
}
