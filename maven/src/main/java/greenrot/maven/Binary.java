package greenrot.maven;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Finds the greenrot binary to run. */
final class Binary {
  private Binary() {}

  /** The user's own binary. The system looks up a bare name on PATH. */
  static String named(String executable, Path top) {
    return Paths.get(executable).getParent() == null ? executable : top.resolve(executable).toString();
  }

  /**
   * Unpacks the carried binary into the local repository. Whoever can write there can already
   * replace the plug-in itself, which is not true of a shared temporary folder.
   */
  static String unpack(Path repository) throws IOException {
    String machine = machine();
    URL url = Binary.class.getResource("bin/" + machine + "/greenrot");
    if (url == null) {
      throw new IOException("the plug-in carries no binary for " + machine
          + "; name one with -Dgreenrot.executable=PATH, or pass -Dgreenrot.skip");
    }
    JarURLConnection connection = (JarURLConnection) url.openConnection();
    // A Maven daemon's cache could hold a jar that has since been replaced.
    connection.setUseCaches(false);
    try (JarFile jar = connection.getJarFile()) {
      JarEntry entry = connection.getJarEntry();
      Path folder = repository.resolve(".cache/greenrot/" + machine + "-" + Long.toHexString(entry.getCrc()));
      Path binary = folder.resolve(machine.startsWith("win32") ? "greenrot.exe" : "greenrot");
      if (!Files.isExecutable(binary) || Files.size(binary) != entry.getSize()) {
        try (InputStream bytes = jar.getInputStream(entry)) {
          writeAtomically(bytes, binary);
        } catch (IOException e) {
          throw new IOException("cannot unpack its binary into " + folder + " (" + e + ")", e);
        }
      }
      return binary.toAbsolutePath().toString();
    }
  }

  /** A concurrent build sees either no file, or a whole one that it can run. */
  private static void writeAtomically(InputStream bytes, Path binary) throws IOException {
    binary.getParent().toFile().mkdirs();
    Path part = binary.resolveSibling(UUID.randomUUID() + ".part");
    try {
      Files.copy(bytes, part);
      part.toFile().setExecutable(true, false);
      Files.move(part, binary, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(part);
    }
  }

  /** This machine's name as Node gives it, so that the npm package and the plug-in share names. */
  private static String machine() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return system.replaceAll("^mac.*", "darwin").replaceAll("^windows.*", "win32")
        + "-"
        + processor.replaceAll("^(amd64|x86_64)$", "x64").replace("aarch64", "arm64");
  }
}
