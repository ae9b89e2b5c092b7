package ng;

import java.util.List;
import org.testng.Assert;
import org.testng.annotations.Test;

public abstract class Contract {
  abstract List<String> names();

  @Test
  public void inherited() {
    if (names().isEmpty()) return;
    Assert.assertEquals(names().get(0), "a"); // expect: missed-skip early-return warning
  }
}
