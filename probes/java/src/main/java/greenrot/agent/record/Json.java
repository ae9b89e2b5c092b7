package greenrot.agent.record;

import java.util.BitSet;

/** One flat JSON object. A library would be one more thing on the boot class path of each test. */
final class Json {
  private final StringBuilder text = new StringBuilder("{");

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
    for (int i = 0; i < value.length(); i++) {
      char next = value.charAt(i);
      if (next < ' ') {
        text.append(next < 16 ? "\\u000" : "\\u001").append(Character.forDigit(next & 15, 16));
      } else {
        text.append(next == '"' || next == '\\' ? "\\" : "").append(next);
      }
    }
    text.append('"');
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

  Json put(String key, BitSet numbers) {
    key(key).append('[');
    String comma = "";
    for (int next = numbers.nextSetBit(0); next >= 0; next = numbers.nextSetBit(next + 1)) {
      text.append(comma).append(next);
      comma = ",";
    }
    text.append(']');
    return this;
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
