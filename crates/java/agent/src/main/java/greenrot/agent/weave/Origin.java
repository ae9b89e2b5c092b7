package greenrot.agent.weave;

import greenrot.agent.plan.Source;
import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.List;

/** The class file or jar that a class was loaded from. */
public final class Origin {
  /** Null where the loader does not say. */
  private final File file;

  public Origin(ProtectionDomain domain, String className) {
    File location = locationOf(domain);
    file = location != null && location.isDirectory() ? new File(location, className + ".class") : location;
  }

  /** The folder or jar on the class path, or null. */
  public static File locationOf(ProtectionDomain domain) {
    URL url = domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
    return url == null || !url.getProtocol().equals("file") ? null : fileOf(url);
  }

  /** How many folders lead both to the class file and to this source file. */
  public int nearnessTo(File source) {
    return file == null ? 0 : sharedFolders(source.getPath(), file.getPath());
  }

  /** Picks the source whose path is closest to the class file's, or null if there is a tie. */
  Source nearest(List<Source> sources) {
    Source nearest = null;
    int longest = -1;
    for (Source source : sources) {
      int shared = nearnessTo(source.file);
      if (shared >= longest) {
        nearest = shared > longest ? source : null;
        longest = shared;
      }
    }
    return nearest;
  }

  boolean isOlderThan(Source source) {
    long compiled = file == null ? 0 : file.lastModified();
    // JDK 8 may give whole seconds only.
    return compiled != 0 && compiled < (compiled % 1000 == 0 ? source.modified / 1000 * 1000 : source.modified);
  }

  private static int sharedFolders(String one, String other) {
    int folders = 0;
    for (int i = 0; i < Math.min(one.length(), other.length()) && one.charAt(i) == other.charAt(i); i++) {
      folders += one.charAt(i) == File.separatorChar ? 1 : 0;
    }
    return folders;
  }

  public static File fileOf(URL url) {
    try {
      return new File(url.toURI());
    } catch (URISyntaxException | IllegalArgumentException notEscaped) {
      return new File(url.getPath());
    }
  }
}
