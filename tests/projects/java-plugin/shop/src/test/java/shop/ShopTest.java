package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import java.util.Collections;
import org.junit.Test;

public class ShopTest {
  @Test
  public void getsTheOptionsOfThePom() {
    assertEquals("EUR", System.getProperty("shop.currency"));
    assertFalse(Boolean.getBoolean("shop.broken"));
  }

  @Test
  public void currenciesAreCodes() {
    for (String code : Collections.<String>emptyList()) {
      assertEquals(3, code.length()); // expect: fully-rotten empty-loop error
    }
  }
}
