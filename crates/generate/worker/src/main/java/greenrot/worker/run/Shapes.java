package greenrot.worker.run;

import java.io.StringWriter;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/** Sorts results into coarse kinds, so that a suite can hold one of each. Runs no user code. */
final class Shapes {
  private Shapes() {}

  /** Combines the last result's shape with the last character of each string buffer or writer. */
  static int of(Object[] values, int last) {
    int shape = last < 0 ? 0 : of(values[last]);
    for (Object value : values) {
      boolean isWriter = value != null && value.getClass() == StringWriter.class;
      Object sink = isWriter ? ((StringWriter) value).getBuffer() : value;
      if (sink instanceof StringBuffer || sink instanceof StringBuilder) {
        CharSequence text = (CharSequence) sink;
        shape += text.length() == 0 ? 0 : 31 * of(text.charAt(text.length() - 1));
      }
    }
    return shape;
  }

  private static int of(Object value) {
    if (value == null) {
      return 0;
    } else if (value instanceof Boolean) {
      return value.hashCode();
    } else if (value instanceof Character) {
      char letter = (Character) value;
      return Character.isDigit(letter)
          ? '0'
          : letter > '~' || Character.isLetter(letter) ? 'a' : letter;
    } else if (value instanceof String) {
      return ((String) value).isEmpty() ? 1 : 2 + of(((String) value).charAt(0));
    } else if (value instanceof Enum) {
      return ((Enum<?>) value).name().hashCode();
    }
    String name = value.getClass().getName();
    // A lambda's name differs from one JVM to the next.
    return 7 * (name.contains("$$") ? 1 : name.hashCode()) + size(value);
  }

  private static int size(Object value) {
    if (value.getClass().isArray()) {
      return Math.min(2, Array.getLength(value));
    } else if (value.getClass().getClassLoader() != null) {
      return 0;
    } else if (value instanceof Number) {
      double number = ((Number) value).doubleValue();
      return Double.isNaN(number) ? 3 : Double.isInfinite(number) ? 2 : Double.compare(number, 0);
    } else if (value instanceof ArrayList || value instanceof HashSet) {
      return Math.min(2, ((Collection<?>) value).size());
    }
    return value instanceof HashMap ? Math.min(2, ((Map<?, ?>) value).size()) : 0;
  }
}
