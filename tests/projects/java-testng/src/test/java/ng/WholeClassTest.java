package ng;

import org.testng.annotations.Test;

@Test
public class WholeClassTest extends org.testng.Assert {
  public void testNeedsNoAnnotation() {
    for (char each : "".toCharArray()) assertEquals(each, 'a'); // expect: fully-rotten empty-loop error
  }
}
