package cart;

import org.junit.jupiter.api.Test;

class TwinTest {
  @Test
  void rotten() {
    for (String line : new Cart().lines()) CartChecks.isShort(line); // expect: fully-rotten empty-loop error
  }
}
