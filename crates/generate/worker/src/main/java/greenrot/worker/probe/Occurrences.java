package greenrot.worker.probe;

import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;

/**
 * The two `pattern` goals of a call that replaces or splits: the pattern occurs, and it occurs
 * inside a longer text. Branch coverage misses these, as no branch depends on them.
 */
public final class Occurrences {
  public static final int GOALS = 2;

  private static final int LONGEST = 500;

  private Occurrences() {}

  public static void regex(Object text, Object regex, int id) {
    if (!isMeasurable(text, regex)) {
      return;
    }
    try {
      Matcher matcher = Gradients.compiled((String) regex).matcher((String) text);
      boolean occurs = matcher.find();
      record(id, occurs ? 0 : 1, occurs && matcher.group().equals(text));
    } catch (PatternSyntaxException leftToTheRealCall) {
      record(id, 1, false);
    }
  }

  public static void text(Object text, Object wanted, int id) {
    if (isMeasurable(text, wanted)) {
      Gradients.containsText(text, wanted);
      record(id, Trace.gap, text.equals(wanted));
    }
  }

  public static void character(Object text, char wanted, int id) {
    text(text, String.valueOf(wanted), id);
  }

  private static boolean isMeasurable(Object text, Object pattern) {
    return !Trace.isOff()
        && text instanceof String
        && pattern instanceof String
        && ((String) text).length() <= LONGEST;
  }

  private static void record(int id, double distance, boolean isWhole) {
    Trace.record(id, distance);
    Trace.record(id + 1, distance > 0 ? 1 + distance : isWhole ? 1 : 0);
  }
}
