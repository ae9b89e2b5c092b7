package till;

import cart.Cart;
import cart.CartChecks;
import org.junit.jupiter.api.Test;

class TillTest {
  @Test
  void printsShortLines() {
    CartChecks.linesAreShort(new Cart());
  }
}
