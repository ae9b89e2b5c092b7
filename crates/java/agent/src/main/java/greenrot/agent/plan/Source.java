package greenrot.agent.plan;

import java.io.File;
import java.lang.ref.SoftReference;

/** One file of test code. */
public final class Source {
  public final int index;
  public final String path;
  public final File file;
  public final String hash;
  /** The file's modification time when greenrot read it, in milliseconds. */
  public final long modified;
  /** The run-wide number of the file's first point. */
  public final int base;
  public final int points;
  final long offset;
  final int length;
  /** A soft reference, because the tests may need all of their heap. */
  SoftReference<Unit[]> units = new SoftReference<>(null);

  Source(Input in, File root, int index, int base) {
    this.index = index;
    this.base = base;
    path = in.string();
    file = new File(root, path);
    hash = in.string();
    modified = in.wide();
    points = in.number();
    offset = in.wide();
    length = in.number();
  }

  /** False for a file that is in another language or does not parse. */
  public boolean wasRead() {
    return length > 0;
  }
}
