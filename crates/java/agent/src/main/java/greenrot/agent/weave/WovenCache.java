package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Input;
import greenrot.agent.plan.Output;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * One class's entry in the cache of instrumented classes. A JVM that finds all its classes here
 * never loads ASM, whose loading and compilation are most of the agent's cost.
 *
 * <p>The folder belongs to one plan. An entry holds the original bytes too, so a checksum collision
 * cannot return another class.
 */
final class WovenCache {
  private static final int CHECKSUM_BYTES = 4;

  private final byte[] original;
  private final File file;

  /** `source` is the index of the class's file in the plan, or -1 for a library's class. */
  WovenCache(int source, byte[] original) {
    this.original = original;
    file = new File(Session.plan().woven, (source + 1) + "-" + Integer.toHexString(checksum(original, original.length)));
  }

  /** Returns null if the entry is missing or damaged. */
  Woven load() {
    if (isWatched()) {
      return null;
    }
    byte[] entry;
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      entry = new byte[(int) in.length()];
      in.readFully(entry);
    } catch (IOException absent) {
      return null;
    }
    int end = entry.length - CHECKSUM_BYTES;
    if (end < 0 || !Arrays.equals(Arrays.copyOfRange(entry, end, entry.length), trailer(entry, end))) {
      return null;
    }
    Input in = new Input(entry);
    return Arrays.equals(in.bytes(), original) ? Woven.read(in) : null;
  }

  /** Writes the entry atomically, as other JVMs may read or write it at the same time. */
  void store(Woven woven) {
    if (isWatched()) {
      return;
    }
    Output entry = new Output();
    entry.bytes(original);
    woven.write(entry);
    byte[] bytes = entry.toByteArray();
    File draft = new File(file.getPath() + "." + Long.toHexString(System.nanoTime()));
    try (OutputStream out = new FileOutputStream(draft)) {
      out.write(bytes);
      out.write(trailer(bytes, bytes.length));
    } catch (IOException noRoom) {
      draft.delete();
      return;
    }
    if (!draft.renameTo(file)) {
      draft.delete();
    }
  }

  /** A test's own security manager may refuse these files, or fail the test over them. */
  @SuppressWarnings("removal")
  private static boolean isWatched() {
    return System.getSecurityManager() != null;
  }

  private static byte[] trailer(byte[] bytes, int length) {
    int sum = checksum(bytes, length);
    return new byte[] {(byte) (sum >> 24), (byte) (sum >> 16), (byte) (sum >> 8), (byte) sum};
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
