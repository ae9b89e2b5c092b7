import org.testng.Assert;
import org.testng.annotations.Test;
import org.testng.asserts.SoftAssert;

public class TillTest {
  private static final boolean PRINTER = Boolean.getBoolean("printer");

  @Test
  public void forcedFailure() {
    for (int refund : new Till().refunds()) {
      Assert.assertTrue(false, "refund " + refund);
    }
  }

  @Test
  public void earlyReturn() {
    if (!PRINTER) {
      return;
    }
    Assert.assertEquals(new Till().charge(1), 2);
  }

  @Test
  public void wholeBody() {
    if (PRINTER) {
      Assert.assertEquals(new Till().charge(1), 2);
    }
  }

  @Test(expectedExceptions = {IllegalArgumentException.class})
  public void expectedByAnnotation() {
    Till till = new Till();
    till.charge(-1);
    Assert.assertEquals(till.log.size(), 1);
  }

  @Test
  public void softAssertionsAreNeverReported() {
    SoftAssert softly = new SoftAssert();
    softly.assertEquals(new Till().charge(1), 1);
    softly.assertEquals(new Till().charge(1), 2);
  }
}
