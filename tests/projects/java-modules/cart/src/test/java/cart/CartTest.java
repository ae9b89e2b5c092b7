package cart;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CartTest {
  @Test
  void runsInItsModule() {
    assertEquals("cart", getClass().getModule().getName());
    new Cart().lines().forEach(CartChecks::isShort); // expect: fully-rotten never-called error
  }
}
