package shapes.other;

import org.junit.Assert;

public class Checks {
  public Checks(String text) {
    Assert.assertNotNull(text);
  }

  public void inspect(String text) {
    Assert.assertFalse(text.isEmpty());
  }

  public static void look(String text) {
    Assert.assertFalse(text.isEmpty());
  }

  public static void look(Object anything) {
    System.out.println(anything);
  }

  public static void variadic(String... texts) {
    Assert.assertTrue(texts.length > 0);
  }

  public static void severalAreShort(String... texts) {
    for (String text : texts) isShort(text);
  }

  public static void sameNumber(long one, long other) {
    Assert.assertEquals(one, other);
  }

  public static boolean isShort(String text) {
    Assert.assertNotNull(text);
    return text.length() < 3;
  }

  public static void throwsIfEmpty(String text) {
    if (text.isEmpty()) throw new AssertionError("empty");
  }

  public static void alwaysFails() {
    Assert.fail();
  }

  public abstract static class Strict {
    public abstract void accept(String text);
  }

  public static class Lenient {
    public void accept(String text) {
      Assert.assertNotNull(text);
    }
  }

  public static Strict strict() {
    return new Strict() {
      @Override
      public void accept(String text) {
        Assert.assertNotNull(text);
      }
    };
  }

  public static Lenient lenient() {
    return new Lenient() {
      @Override
      public void accept(String text) {}
    };
  }
}
