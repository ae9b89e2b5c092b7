package greenrot.worker.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.zip.ZipFile;

/** The checks that {@link JdkWeaver} puts at the start of the JDK's dangerous methods. */
public final class Guard {
  /** Thrown in place of a forbidden action. */
  public static final class Denied extends Error {
    private static final long serialVersionUID = 1;

    Denied(String action) {
      super("greenrot's guard stopped an attempt to " + action);
    }
  }

  /**
   * A decoy that stands for other people's files in the temporary folder. It exposes a test that
   * empties that folder, which is harmless here but destructive outside the sandbox.
   */
  private static final String BYSTANDER = "not-yours";

  private static Path scratch;
  private static volatile boolean armed;
  private static volatile String denied;
  private static volatile boolean littered;

  private Guard() {}

  static void arm() throws IOException {
    scratch = Paths.get(System.getProperty("java.io.tmpdir")).toRealPath();
    Files.write(scratch.resolve(BYSTANDER), new byte[0]);
    armed = true;
  }

  /** Returns the action denied since the last call, even if the error was caught, or null. */
  public static String takeDenied() {
    String action = denied;
    denied = null;
    return action;
  }

  /** Removes what the last test left in the scratch folder. */
  public static void sweep() {
    if (littered) {
      empty(scratch.toFile());
      littered = false;
    }
  }

  private static void empty(File folder) {
    File[] children = folder.listFiles();
    for (File child : children == null ? new File[0] : children) {
      if (!child.toPath().equals(scratch.resolve(BYSTANDER))) {
        empty(child);
        child.delete();
      }
    }
  }

  /** Ends this JVM at once, with no shutdown hook of the code under test. */
  public static void halt(int status) {
    armed = false;
    Runtime.getRuntime().halt(status);
  }

  public static void deny(String action) {
    if (armed) {
      refuse(action);
    }
  }

  /** Like `deny`, but throws even when the guard is off. */
  static void refuse(String action) {
    denied = action;
    throw new Denied(action);
  }

  public static void openZip(File file, int mode) {
    if ((mode & ZipFile.OPEN_DELETE) != 0) {
      write(file);
    }
  }

  /** Denies a write to this file, path or name unless it is inside the scratch folder. */
  public static void write(Object file) {
    if (!armed || file == null) {
      return;
    }
    if (file instanceof Path && ((Path) file).getFileSystem() != FileSystems.getDefault()) {
      return;
    }
    if (!isScratch(file.toString(), false)) {
      deny("change a file outside the scratch folder");
    }
    littered = true;
  }

  /** Allows "creating" the existing scratch folder, which `createDirectories` tries to do. */
  public static void makeFolder(Object folder) {
    if (armed && folder != null && !isScratch(folder.toString(), true)) {
      write(folder);
    }
    littered = armed;
  }

  public static void createIn(File folder) {
    if (folder != null) {
      write(new File(folder, "new"));
    }
    littered = armed;
  }

  public static void openRandomAccess(String name, int mode) {
    int readOnly = 1;
    if ((mode & readOnly) == 0) {
      write(name);
    }
  }

  public static void open(Object path, Set<?> options) {
    if (options.contains(StandardOpenOption.WRITE)
        || options.contains(StandardOpenOption.APPEND)
        || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      write(path);
    }
  }

  /** Compares paths as text, which is enough because the guard forbids creating links. */
  private static boolean isScratch(String name, boolean orItself) {
    try {
      Path path = Paths.get(name);
      for (Path part : path) {
        if (part.toString().equals("..")) {
          return false;
        }
      }
      path = path.normalize();
      return path.startsWith(scratch)
          && (orItself || !path.equals(scratch))
          && !path.equals(scratch.resolve(BYSTANDER));
    } catch (InvalidPathException unusable) {
      return false;
    }
  }
}
