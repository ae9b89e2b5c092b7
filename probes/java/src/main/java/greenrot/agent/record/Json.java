package greenrot.agent.record;

import java.util.BitSet;

/** One flat JSON object. A library would be one more thing on the boot class path of each test. */
final class Json {
  private static final int USUAL_LENGTH = 256;

  private final StringBuilder text = new StringBuilder(USUAL_LENGTH).append('{');

  Json() {}

  Json(String type) {
    put("type", type);
  }

  /** A null value is left out. */
  Json put(String key, String value) {
    if (value == null) {
      return this;
    }
    key(key).append('"');
    int copied = 0;
    for (int i = 0; i < value.length(); i++) {
      char next = value.charAt(i);
      if (next < ' ' || next == '"' || next == '\\') {
        text.append(value, copied, i).append("\\u00").append(Character.forDigit(next >> 4, 16));
        text.append(Character.forDigit(next & 15, 16));
        copied = i + 1;
      }
    }
    text.append(value.substring(copied)).append('"');
    return this;
  }

  Json put(String key, int value) {
    key(key).append(value);
    return this;
  }

  Json put(String key, boolean value) {
    key(key).append(value);
    return this;
  }

  Json put(String key, int[] numbers) {
    key(key).append('[');
    String comma = "";
    for (int number : numbers) {
      text.append(comma).append(number);
      comma = ",";
    }
    text.append(']');
    return this;
  }

  Json put(String key, BitSet numbers) {
    int[] listed = new int[numbers.cardinality()];
    for (int i = 0, next = -1; i < listed.length; i++) {
      next = numbers.nextSetBit(next + 1);
      listed[i] = next;
    }
    return put(key, listed);
  }

  Json putListOf(String key, Json only) {
    key(key).append('[').append(only).append(']');
    return this;
  }

  private StringBuilder key(String key) {
    return text.append(text.length() > 1 ? ",\"" : "\"").append(key).append("\":");
  }

  @Override
  public String toString() {
    return text + "}";
  }
}
