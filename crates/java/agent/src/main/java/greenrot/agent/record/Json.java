package greenrot.agent.record;

import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Builds one flat JSON object, in ASCII. A library would add to every test's boot class path, and a
 * StringBuilder with an encoder would give the JVM more to compile while the tests wait.
 */
final class Json {
  private static final int USUAL_LENGTH = 256;
  private static final int LONGEST_ESCAPE = 6;
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = new byte[USUAL_LENGTH];
  private int size;

  Json(String type) {
    raw("{\"type\":");
    quoted(type);
  }

  /** A null value is left out. */
  Json put(String key, String value) {
    if (value != null) {
      key(key);
      quoted(value);
    }
    return this;
  }

  /** The number must not be negative. */
  Json put(String key, int value) {
    key(key);
    number(value);
    return this;
  }

  /** False is left out. */
  Json put(String key, boolean value) {
    if (value) {
      key(key);
      raw("true");
    }
    return this;
  }

  Json put(String key, int[] numbers) {
    key(key);
    raw("[");
    for (int i = 0; i < numbers.length; i++) {
      if (i > 0) {
        raw(",");
      }
      number(numbers[i]);
    }
    raw("]");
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

  Json putBody(String path, int function) {
    raw(",\"body\":[{\"path\":");
    quoted(path);
    if (function >= 0) {
      put("index", function);
    }
    raw("}]");
    return this;
  }

  /** Ends the object and its line. */
  void writeTo(OutputStream out) throws IOException {
    raw("}\n");
    out.write(bytes, 0, size);
  }

  /** Ends the object, and gives its line as text. */
  String line() {
    raw("}\n");
    return new String(bytes, 0, size, StandardCharsets.ISO_8859_1);
  }

  private void key(String key) {
    raw(",\"");
    raw(key);
    raw("\":");
  }

  @DontInline
  @DontInlineOn8
  private void raw(String ascii) {
    makeRoom(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      bytes[size++] = (byte) ascii.charAt(i);
    }
  }

  @DontInline
  @DontInlineOn8
  private void quoted(String text) {
    raw("\"");
    for (int i = 0; i < text.length(); i++) {
      makeRoom(LONGEST_ESCAPE);
      char next = text.charAt(i);
      if (next >= ' ' && next <= '~' && next != '"' && next != '\\') {
        bytes[size++] = (byte) next;
      } else {
        raw(escape(text, i));
      }
    }
    raw("\"");
  }

  @DontInline
  @DontInlineOn8
  private void number(int number) {
    makeRoom(LONGEST_NUMBER);
    for (int rest = number; rest >= 10; rest /= 10) {
      size++;
    }
    for (int rest = number, at = size++; at == size - 1 || rest > 0; rest /= 10) {
      bytes[at--] = (byte) ('0' + rest % 10);
    }
  }

  private void makeRoom(int length) {
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + length));
    }
  }

  /** Escapes one character. A lone surrogate is not valid in JSON, and becomes `?`. */
  private static String escape(String text, int at) {
    char unit = text.charAt(at);
    boolean isPaired = text.codePointAt(at) > Character.MAX_VALUE || text.codePointBefore(at + 1) > Character.MAX_VALUE;
    return Character.isSurrogate(unit) && !isPaired ? "?" : "\\u" + Integer.toHexString(0x10000 | unit).substring(1);
  }
}
