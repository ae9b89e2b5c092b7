package till;

import cart.Cart;
import checks.Texts;
import org.junit.jupiter.api.Test;

class TillIT {
  @Test
  void sendsNoReceipt() {
    Texts.noneIsBlank(new Cart().lines());
  }
}
