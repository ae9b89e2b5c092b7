package modern;

import static org.junit.jupiter.api.Assertions.*;

import module java.base;
import org.junit.jupiter.api.Test;

/** The syntax of Java 9 to 25. */
class SyntaxTest {
  sealed interface Shape permits Circle, Square {}

  record Circle(int radius) implements Shape {
    Circle {
      assertTrue(radius > 0);
    }
  }

  record Square(int side) implements Shape {}

  static class Base {
    Base(int size) {}
  }

  static class Checked extends Base {
    Checked(int size) {
      assertTrue(size > 0);
      super(size);
    }
  }

  private final Shape shape = new Circle(1);

  private static Shape boom() {
    throw new IllegalStateException();
  }

  @Test
  void patternSwitch() {
    switch (shape) {
      case Circle(int radius) when radius > 5 -> assertEquals(6, radius); // expect: context-dependent other-branch-asserted note
      case Circle circle -> assertEquals(1, circle.radius());
      case Square _ -> fail();
    }
  }

  @Test
  void switchExpression() {
    var size = switch (shape) {
      case Circle circle -> circle.radius();
      case Square(var side) -> {
        assertTrue(side > 0); // expect: context-dependent branch-not-taken warning
        yield side;
      }
    };
    assertEquals(1, size);
  }

  @Test
  void selectorOfAnOperandThrows() {
    assertThrows(IllegalStateException.class, () -> {
      assertTrue(switch (boom()) {
        case Circle _ -> true;
        case Square _ -> false;
      });
    });
    assertThrows(IllegalStateException.class, () -> assertTrue(boom() instanceof Circle(int radius) && radius > 0));
  }

  @Test
  void tryInsideASwitchExpression() {
    assertEquals(new StringBuilder("1").toString(), new String(switch (shape) {
      default -> {
        try {
          assertNotNull(shape);
          yield "1";
        } catch (IllegalStateException _) {
          yield "2";
        }
      }
    }));
  }

  @Test
  void bindingThatNeverMatches() {
    if (shape instanceof Square square) {
      assertEquals(1, square.side()); // expect: context-dependent branch-not-taken warning
    }
  }

  @Test
  void textBlocksAndUnnamedVariables() {
    new Checked(1);
    var lines = """
        assertEquals(1, 2);
        """.lines().filter(_ -> false).toList();
    for (var _ : lines) {
      assertFalse(lines.isEmpty()); // expect: fully-rotten empty-loop error
    }
  }
}
