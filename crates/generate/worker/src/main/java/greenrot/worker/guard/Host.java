package greenrot.worker.guard;

import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Keeps details of this machine out of the tests, which get committed. The worker starts without
 * the user's variables, name and home; this class covers files and system properties.
 */
public final class Host {
  private static final String[] FOLDERS = {"java.home", "java.io.tmpdir", "user.dir", "user.home"};
  private static final String[] FACTS = {
    "os.name", "os.arch", "os.version", "java.version", "java.vendor", "java.vm.name"
  };
  private static final int SHORTEST_FACT = 5;

  private static final CopyOnWriteArrayList<Path> READABLE = new CopyOnWriteArrayList<>();
  private static final CopyOnWriteArrayList<String> TELLTALES = new CopyOnWriteArrayList<>();
  private static volatile boolean armed;

  private Host() {}

  static void arm() {
    for (String name : FOLDERS) {
      admit(new File(System.getProperty(name)));
    }
    for (String device : new String[] {"/dev/random", "/dev/urandom", "/dev/null"}) {
      READABLE.add(Paths.get(device));
    }
    for (String name : FACTS) {
      String fact = System.getProperty(name, "");
      if (fact.length() >= SHORTEST_FACT) {
        TELLTALES.add(fact);
      }
    }
    armed = true;
  }

  /** Lets code under test read this folder, and keeps its path out of assertions. */
  public static void admit(File folder) {
    Path path = folder.toPath().toAbsolutePath().normalize();
    READABLE.addIfAbsent(path);
    if (path.getNameCount() > 1) {
      TELLTALES.addIfAbsent(path.getRoot().resolve(path.subpath(0, 2)).toString());
    }
  }

  public static boolean showsIn(String text) {
    for (String telltale : TELLTALES) {
      if (text.contains(telltale)) {
        return true;
      }
    }
    return false;
  }

  /** Runs before the JDK opens, lists or measures this file, path or name. */
  public static void read(Object file) {
    boolean isOnDisk =
        !(file instanceof Path) || ((Path) file).getFileSystem() == FileSystems.getDefault();
    if (armed && file != null && isOnDisk && isPrivate(file.toString())) {
      Guard.refuse("read a file outside the classpath");
    }
  }

  /** Runs before a call that reveals the machine's name, its addresses or its user. */
  public static void look() {
    Guard.refuse("look at this machine");
  }

  /** Allows jars, which a manifest may refer to, and missing files, which reveal nothing. */
  private static boolean isPrivate(String name) {
    try {
      Path path = Paths.get(name).toAbsolutePath().normalize();
      for (Path folder : READABLE) {
        if (path.startsWith(folder)) {
          return false;
        }
      }
      return !name.endsWith(".jar") && Files.exists(path);
    } catch (InvalidPathException unusable) {
      return false;
    }
  }
}
