package greenrot.agent.plan;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads the plan and the cache. Numbers are LEB128, and strings are a length and UTF-8. */
public final class Input {
  private final byte[] bytes;
  private int position;

  public Input(byte[] bytes) {
    this.bytes = bytes;
  }

  long wide() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int number() {
    return (int) wide();
  }

  /** A number, or -1 for none. */
  public int optional() {
    return number() - 1;
  }

  /** Reads a file's point and adds `base`, making it unique in the run. Gives -1 for none. */
  int point(int base) {
    int point = optional();
    return point < 0 ? point : base + point;
  }

  public boolean flag() {
    return number() != 0;
  }

  public byte[] bytes() {
    int length = number();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public String string() {
    int length = number();
    position += length;
    return new String(bytes, position - length, length, StandardCharsets.UTF_8);
  }

  public String[] strings() {
    String[] strings = new String[number()];
    for (int i = 0; i < strings.length; i++) {
      strings[i] = string();
    }
    return strings;
  }
}
