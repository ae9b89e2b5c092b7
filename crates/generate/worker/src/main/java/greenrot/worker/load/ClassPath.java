package greenrot.worker.load;

import greenrot.worker.guard.Host;
import greenrot.worker.wire.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The user's folders and jars, as bytes. Names are internal names, such as `a/b/C`. */
public final class ClassPath {
  private final List<File> entries = new ArrayList<>();
  private final Map<File, ZipFile> jars = new HashMap<>();

  public ClassPath(List<String> paths) {
    for (String path : paths) {
      File entry = new File(path);
      entries.add(entry);
      Host.admit(entry);
      if (entry.isFile()) {
        try {
          jars.put(entry, new ZipFile(entry));
        } catch (IOException error) {
          throw new Refusal("`" + path + "` on the classpath is not a jar: " + error.getMessage());
        }
      }
    }
  }

  public static URL url(File entry) {
    try {
      return entry.toURI().toURL();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public URL[] urls() {
    return entries.stream().map(ClassPath::url).toArray(URL[]::new);
  }

  /** The first folder or jar that holds the class, or null. */
  public File entryOf(String name) {
    for (File entry : entries) {
      ZipFile jar = jars.get(entry);
      String file = name + ".class";
      if (jar == null ? new File(entry, file).isFile() : jar.getEntry(file) != null) {
        return entry;
      }
    }
    return null;
  }

  /** The class file, or null. */
  public byte[] bytes(String name) {
    File entry = entryOf(name);
    return entry == null ? null : bytes(entry, name);
  }

  public byte[] bytes(File entry, String name) {
    ZipFile jar = jars.get(entry);
    String file = name + ".class";
    try (InputStream in =
        jar == null
            ? new FileInputStream(new File(entry, file))
            : jar.getInputStream(jar.getEntry(file))) {
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      byte[] chunk = new byte[8192];
      for (int count; (count = in.read(chunk)) > 0; ) {
        all.write(chunk, 0, count);
      }
      return all.toByteArray();
    } catch (IOException error) {
      throw new Refusal("cannot read `" + file + "` in `" + entry + "`: " + error.getMessage());
    }
  }

  /** The parsed class, or null if it is not on the classpath. */
  public ClassNode node(String name) {
    byte[] bytes = bytes(name);
    if (bytes == null) {
      return null;
    }
    ClassNode node = new ClassNode();
    try {
      new ClassReader(bytes).accept(node, 0);
    } catch (RuntimeException error) {
      throw new Refusal("`" + name + ".class` is damaged, or too new to read: " + error);
    }
    return node;
  }

  /** Every class, in order of name, with the entry that holds it. */
  public Map<String, File> classes() {
    Map<String, File> found = new TreeMap<>();
    for (File entry : entries) {
      List<String> files = new ArrayList<>();
      if (jars.containsKey(entry)) {
        jars.get(entry).stream().forEach(file -> files.add(file.getName()));
      } else {
        list(entry, "", files);
      }
      for (String file : files) {
        // A hyphen marks META-INF, module-info and package-info.
        if (file.endsWith(".class") && !file.contains("-")) {
          found.putIfAbsent(file.substring(0, file.length() - ".class".length()), entry);
        }
      }
    }
    return found;
  }

  private static void list(File folder, String prefix, List<String> files) {
    File[] children = folder.listFiles();
    for (File child : children == null ? new File[0] : children) {
      if (!child.isDirectory()) {
        files.add(prefix + child.getName());
      } else if (!child.getName().contains(".")) {
        list(child, prefix + child.getName() + "/", files);
      }
    }
  }
}
