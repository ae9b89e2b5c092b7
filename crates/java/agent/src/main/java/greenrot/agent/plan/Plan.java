package greenrot.agent.plan;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which classes are test code, and where their points go. `front_end/plan.rs` writes it. */
public final class Plan {
  private static final int FORMAT = 4;
  private static final long POLL_MILLIS = 10;

  /** How the runner spells a test's id. The order matches `IdStyle` in `plan.rs`. */
  public enum IdStyle {
    MAVEN,
    GRADLE,
    CONSOLE
  }

  public final File traces;
  /** The folder that caches the classes instrumented under this plan between runs. */
  public final File woven;
  public final IdStyle idStyle;
  /** Whether the build tool compiles by content, so a class older than its source may be valid. */
  public final boolean ignoresFileTimes;
  public final int points;
  /** Class files to look for on the tests' class path, and to report to the front end. */
  public final String[] wanted;

  private final RandomAccessFile file;
  private final long bodies;
  private final Source[] sources;
  private final Map<String, List<Source>> byTopLevelClass = new HashMap<>();

  /** Waits for the plan, which greenrot writes atomically while the build starts. */
  public static Plan await(File folder) throws IOException {
    File plan = new File(folder, "plan");
    File pending = new File(folder, "pending");
    boolean interrupted = false;
    while (!plan.exists() && pending.exists()) {
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return new Plan(new RandomAccessFile(plan, "r"));
  }

  private Plan(RandomAccessFile file) throws IOException {
    this.file = file;
    if (file.readInt() != FORMAT) {
      throw new IOException("the plan is of another release of greenrot");
    }
    byte[] index = new byte[file.readInt()];
    file.readFully(index);
    bodies = file.getFilePointer();
    Input in = new Input(index);
    File root = new File(in.string());
    traces = new File(in.string());
    woven = new File(in.string());
    idStyle = IdStyle.values()[in.number()];
    ignoresFileTimes = in.flag();
    wanted = in.strings();
    sources = new Source[in.number()];
    int base = 0;
    for (int i = 0; i < sources.length; i++) {
      sources[i] = new Source(in, root, i, base);
      // The trace knows a file by its base, so even one with no points needs its own.
      base += Math.max(1, sources[i].points);
      for (String name : in.strings()) {
        if (!byTopLevelClass.containsKey(name)) {
          byTopLevelClass.put(name, new ArrayList<Source>(1));
        }
        byTopLevelClass.get(name).add(sources[i]);
      }
    }
    points = base;
  }

  /** The files that may declare a class, given its internal name; null if it is not test code. */
  public List<Source> sourcesOf(String className) {
    List<Source> found = byTopLevelClass.get(className);
    for (int end = className.indexOf('$'); found == null && end >= 0; ) {
      found = byTopLevelClass.get(className.substring(0, end));
      end = className.indexOf('$', end + 1);
    }
    return found;
  }

  public boolean isTopLevel(String className) {
    return byTopLevelClass.containsKey(className);
  }

  public Source sourceOf(int point) {
    int low = 0;
    for (int high = sources.length - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (sources[middle].base <= point) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return sources[low];
  }

  /** The entry of the outermost function that the point is written in, or -1. */
  public int outermostEntryOf(int point) {
    Unit innermost = null;
    try {
      for (Unit unit : unitsOf(sourceOf(point))) {
        if (unit.firstPoint <= point && point < unit.endPoint && (innermost == null || innermost.firstPoint < unit.firstPoint)) {
          innermost = unit;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return innermost == null ? -1 : innermost.outermostEntry;
  }

  public Unit[] unitsOf(Source source) throws IOException {
    synchronized (file) {
      Unit[] units = source.units.get();
      if (units == null) {
        units = readUnits(source);
        source.units = new SoftReference<>(units);
      }
      return units;
    }
  }

  private Unit[] readUnits(Source source) throws IOException {
    byte[] body = new byte[source.length];
    file.seek(bodies + source.offset);
    file.readFully(body);
    Input in = new Input(body);
    String[] names = in.strings();
    Unit[] units = new Unit[in.number()];
    for (int i = 0; i < units.length; i++) {
      units[i] = new Unit(in, names, i, source.base);
    }
    return units;
  }
}
