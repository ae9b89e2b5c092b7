package greenrot.worker.probe;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Branch distances for calls on strings and collections: how far a call is from returning true.
 * Each hook runs before the real call, with its operands, and calls none of the user's code.
 */
public final class Gradients {
  private static final int MOST_ELEMENTS = 64;
  private static final int LONGEST = 500;
  private static final double FAR = 1000;
  private static final Map<String, Pattern> PATTERNS = new HashMap<>();

  private Gradients() {}

  /** A string distance: the difference in length, plus up to 1 for each differing position. */
  private static double between(String left, String right) {
    double sum = Math.abs(left.length() - right.length());
    for (int i = Math.min(LONGEST, Math.min(left.length(), right.length())) - 1; i >= 0; i--) {
      double apart = Math.abs(left.charAt(i) - right.charAt(i));
      sum += apart / (apart + 1);
    }
    return sum;
  }

  private static double betweenAny(Object left, Object right) {
    if (left instanceof String && right instanceof String) {
      return between((String) left, (String) right);
    } else if (left instanceof Character && right instanceof Character) {
      return Math.abs((Character) left - (Character) right);
    } else if (left instanceof Number
        && right != null
        && left.getClass() == right.getClass()
        && isJdks(left)) {
      return Math.abs(((Number) left).doubleValue() - ((Number) right).doubleValue());
    }
    return FAR;
  }

  private static boolean isJdks(Object value) {
    return value != null && value.getClass().getClassLoader() == null;
  }

  /** Starts a hook on two strings. Returns false if there is nothing to measure. */
  private static boolean begin(Object text, Object other) {
    if (Trace.isOff()) {
      return false;
    }
    Trace.gap = FAR;
    Seeds.any(text);
    Seeds.any(other);
    return text instanceof String && other instanceof String;
  }

  private static String part(Object text, int from, int length) {
    String whole = (String) text;
    int start = Math.max(0, Math.min(from, whole.length()));
    return whole.substring(start, start + Math.max(0, Math.min(length, whole.length() - start)));
  }

  public static void equal(Object left, Object right) {
    begin(left, right);
    if (!Trace.isOff()) {
      Trace.gap = betweenAny(left, right);
    }
  }

  public static void equalsIgnoreCase(Object left, Object right) {
    if (begin(left, right)) {
      Trace.gap =
          between(
              ((String) left).toLowerCase(Locale.ROOT), ((String) right).toLowerCase(Locale.ROOT));
    }
  }

  public static void startsWith(Object text, Object prefix) {
    startsAt(text, prefix, 0);
  }

  public static void startsAt(Object text, Object prefix, int offset) {
    if (begin(text, prefix)) {
      Trace.gap = between(part(text, offset, ((String) prefix).length()), (String) prefix);
    }
  }

  public static void endsWith(Object text, Object suffix) {
    if (begin(text, suffix)) {
      startsAt(text, suffix, ((String) text).length() - ((String) suffix).length());
    }
  }

  public static void regionMatches(Object text, int at, Object other, int from, int length) {
    if (begin(text, other)) {
      String mine = part(text, at, length);
      Trace.gap = between(mine, part(other, from, length)) + Math.max(0, length - mine.length());
    }
  }

  public static void containsText(Object text, Object wanted) {
    if (begin(text, wanted)) {
      int length = ((String) wanted).length();
      int last = Math.min(LONGEST, Math.max(0, ((String) text).length() - length));
      for (int at = 0; at <= last; at++) {
        Trace.gap = Math.min(Trace.gap, between(part(text, at, length), (String) wanted));
      }
    }
  }

  public static void patternMatches(Object regex, Object text) {
    matches(text, regex);
  }

  /** The distance shrinks as more of the text is a prefix of some possible match. */
  public static void matches(Object text, Object regex) {
    if (!begin(text, regex) || ((String) text).length() > MOST_ELEMENTS) {
      return;
    }
    try {
      Matcher matcher = compiled((String) regex).matcher((String) text);
      int length = ((String) text).length();
      int viable = length;
      while (viable > 0 && !matcher.region(0, viable).matches() && !matcher.hitEnd()) {
        viable--;
      }
      Trace.gap = (1 + (length - viable) / (length - viable + FAR)) / (1 + viable);
    } catch (PatternSyntaxException leftToTheRealCall) {
      Trace.gap = FAR;
    }
  }

  static Pattern compiled(String regex) {
    if (PATTERNS.size() > 1000) {
      PATTERNS.clear();
    }
    return PATTERNS.computeIfAbsent(regex, Pattern::compile);
  }

  public static void isEmpty(Object value) {
    if (Trace.isOff()) {
      return;
    }
    Trace.gap =
        value instanceof String
            ? ((String) value).length()
            : isPlain(value) ? elements(value).size() : 1;
  }

  /** Whether this is a plain JDK collection. Wrappers and views could run the user's code. */
  static boolean isPlain(Object value) {
    if (!isJdks(value) || !(value instanceof Collection || value instanceof Map)) {
      return false;
    }
    String name = value.getClass().getName();
    return name.indexOf('$') < 0 || name.contains("Immutable") || name.contains("Arrays$");
  }

  private static Collection<?> elements(Object value) {
    return value instanceof Map ? ((Map<?, ?>) value).keySet() : (Collection<?>) value;
  }

  private static double nearest(Collection<?> elements, Object wanted) {
    double least = FAR;
    Iterator<?> each = elements.iterator();
    for (int i = 0; i < MOST_ELEMENTS && each.hasNext(); i++) {
      Object element = each.next();
      Seeds.any(element);
      least = Math.min(least, betweenAny(element, wanted));
    }
    return least;
  }

  /** Measures the distance to a collection's nearest element, or a map's nearest key. */
  public static void contains(Object container, Object wanted) {
    if (!Trace.isOff()) {
      Seeds.any(wanted);
      Trace.gap = isPlain(container) ? nearest(elements(container), wanted) : FAR;
    }
  }

  public static void containsValue(Object map, Object wanted) {
    if (!Trace.isOff()) {
      Seeds.any(wanted);
      Trace.gap = isPlain(map) ? nearest(((Map<?, ?>) map).values(), wanted) : FAR;
    }
  }

  public static void containsAll(Object container, Object wanted) {
    if (Trace.isOff()) {
      return;
    }
    Trace.gap = FAR;
    if (isPlain(container) && isPlain(wanted) && elements(wanted).size() <= MOST_ELEMENTS) {
      Trace.gap = 0;
      for (Object element : elements(wanted)) {
        double distance = nearest(elements(container), element);
        Trace.gap += distance / (distance + 1);
      }
    }
  }
}
