package cart;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** The other module has a class of the same name. */
class TwinTest {
  @Test
  void sound() {
    assertTrue(new Cart().lines().isEmpty());
  }
}
