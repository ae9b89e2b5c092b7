package greenrot.agent.plan;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes what {@link Input} reads. */
public final class Output {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public Output() {}

  public void number(int number) {
    int rest = number;
    for (; rest >= 0x80; rest >>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
  }

  /** A number, or -1 for none. */
  public void optional(int number) {
    number(number + 1);
  }

  public void flag(boolean flag) {
    number(flag ? 1 : 0);
  }

  public void bytes(byte[] bytes) {
    number(bytes.length);
    out.write(bytes, 0, bytes.length);
  }

  public void string(String text) {
    bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  public void strings(List<String> texts) {
    number(texts.size());
    for (String text : texts) {
      string(text);
    }
  }

  public byte[] toByteArray() {
    return out.toByteArray();
  }
}
