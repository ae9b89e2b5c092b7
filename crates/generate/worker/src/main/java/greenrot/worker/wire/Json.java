package greenrot.worker.wire;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes maps, collections, strings, numbers and booleans as JSON, in ASCII. */
public final class Json {
  private Json() {}

  /** Builds an object from alternating keys and values. */
  public static Map<String, Object> object(Object... pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put((String) pairs[i], pairs[i + 1]);
    }
    return map;
  }

  public static String of(Object value) {
    StringBuilder out = new StringBuilder();
    write(value, out);
    return out.toString();
  }

  /** Whether the text is free of lone surrogates, which UTF-8 cannot hold. */
  public static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (isSurrogate(point)) {
        return false;
      }
      i += Character.charCount(point);
    }
    return true;
  }

  private static boolean isSurrogate(int point) {
    return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
  }

  private static void write(Object value, StringBuilder out) {
    String separator = "";
    if (value instanceof Map) {
      out.append('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        quote((String) entry.getKey(), out.append(separator));
        write(entry.getValue(), out.append(':'));
        separator = ",";
      }
      out.append('}');
    } else if (value instanceof Collection) {
      out.append('[');
      for (Object item : (Collection<?>) value) {
        write(item, out.append(separator));
        separator = ",";
      }
      out.append(']');
    } else if (value instanceof String) {
      quote((String) value, out);
    } else {
      out.append(value);
    }
  }

  private static void quote(String text, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      if (point >= ' ' && point < 0x7f && point != '"' && point != '\\') {
        out.append((char) point);
        continue;
      }
      for (char unit : Character.toChars(isSurrogate(point) ? 0xfffd : point)) {
        out.append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5);
      }
    }
    out.append('"');
  }
}
