package greenrot.worker.wire;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Length-prefixed messages over standard input and output. `channel.rs` is the other end. */
public final class Channel {
  /** Starts each reply, so that the reader can skip what native code or the JVM prints. */
  private static final int MARK = 0xF7677274;

  private final DataInputStream in =
      new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16));
  private final DataOutputStream out =
      new DataOutputStream(
          new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));

  /** The next request, or null when there are no more. */
  public ByteBuffer receive() throws IOException {
    try {
      byte[] message = new byte[in.readInt()];
      in.readFully(message);
      return ByteBuffer.wrap(message);
    } catch (EOFException closed) {
      return null;
    }
  }

  public synchronized void send(byte[] message, int length) throws IOException {
    out.writeInt(MARK);
    out.writeInt(length);
    out.write(message, 0, length);
  }

  public void sendJson(Object value) throws IOException {
    byte[] bytes = Json.of(value).getBytes(StandardCharsets.US_ASCII);
    send(bytes, bytes.length);
  }

  public synchronized void flush() throws IOException {
    out.flush();
  }

  public static String string(ByteBuffer from) {
    int length = from.getInt();
    String text = new String(from.array(), from.position(), length, StandardCharsets.UTF_8);
    from.position(from.position() + length);
    return text;
  }

  public static List<String> strings(ByteBuffer from) {
    List<String> all = new ArrayList<>();
    for (int count = from.getInt(); count > 0; count--) {
      all.add(string(from));
    }
    return all;
  }

  public static void put(ByteBuffer to, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    to.putInt(bytes.length).put(bytes);
  }

  /** Gives code under test an empty standard input, and discards its output. */
  public static void silenceStandardStreams() {
    OutputStream nowhere =
        new OutputStream() {
          @Override
          public void write(int value) {}

          @Override
          public void write(byte[] bytes, int offset, int length) {}
        };
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(new PrintStream(nowhere));
    System.setErr(new PrintStream(nowhere));
  }
}
