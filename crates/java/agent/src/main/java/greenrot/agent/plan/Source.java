package greenrot.agent.plan;

import java.io.File;
import java.lang.ref.SoftReference;

/** One file of test code. */
public final class Source {
  public final int index;
  public final String path;
  public final File file;
  public final String hash;
  /** When the file had last changed as it was read, in milliseconds. */
  public final long modified;
  /** Its first point, among those of the whole run. */
  public final int base;
  public final int points;
  final long offset;
  final int length;
  /** Soft, as the tests may need all of their heap. */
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

  /** A file in another language, or one that does not parse, has nothing to watch. */
  public boolean wasRead() {
    return length > 0;
  }
}
