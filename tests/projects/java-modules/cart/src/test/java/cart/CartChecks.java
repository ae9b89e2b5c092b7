package cart;

import static org.junit.jupiter.api.Assertions.assertTrue;

/** Reaches the other module in a test jar. */
public class CartChecks {
  public static void isShort(String line) {
    assertTrue(line.length() < 40);
  }

  public static void linesAreShort(Cart cart) {
    for (String line : cart.lines()) isShort(line); // expect: fully-rotten empty-loop error
  }
}
