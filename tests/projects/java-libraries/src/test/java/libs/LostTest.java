package libs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LostTest {
  @Test
  void runs() {
    testIsAHelper();
  }

  void testIsAHelper() {
    assertEquals(1, "a".length());
  }

  void testWithoutAnnotation() { // expect: never-run not-collected error
    assertEquals(2, "a".length());
  }

  // Needs a printer.
  // @Test
  void testSwitchedOffOnPurpose() {
    assertEquals(2, "a".length());
  }

  @Test
  private void hidden() { // expect: never-run not-collected error
    assertEquals(2, "a".length());
  }

  @Test
  static void shared() { // expect: never-run not-collected error
    assertEquals(2, "a".length());
  }

  @Test
  boolean returnsItsVerdict() { // expect: never-run not-collected error
    return "a".isEmpty();
  }

  class NotNested { // expect: never-run not-collected error
    @Test
    void inner() {
      assertEquals(2, "a".length());
    }
  }
}
