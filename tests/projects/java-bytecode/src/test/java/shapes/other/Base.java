package shapes.other;

import org.junit.Assert;

public abstract class Base {
  protected void inherited(String text) {
    Assert.assertFalse(text.isEmpty());
  }

  public void open(String text) {
    inherited(text);
  }
}
