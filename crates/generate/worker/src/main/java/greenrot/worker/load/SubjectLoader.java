package greenrot.worker.load;

import greenrot.worker.weave.Isolation;
import java.io.File;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.Map;

/** Loads and instruments the user's classes. A new loader gives them fresh static state. */
public final class SubjectLoader extends URLClassLoader {
  private final ClassPath path;
  private final Map<String, byte[]> woven;

  /** `woven` holds the instrumented classes under test, and caches others for later loaders. */
  public SubjectLoader(ClassPath path, Map<String, byte[]> woven) {
    super(path.urls(), ClassLoader.getSystemClassLoader().getParent());
    this.path = path;
    this.woven = woven;
    setDefaultAssertionStatus(true);
  }

  public static boolean isUsers(Class<?> type) {
    return type.getClassLoader() instanceof SubjectLoader;
  }

  /** Defines a class that greenrot made, such as a mock. */
  public Class<?> define(String name, byte[] bytes, Class<?> neighbour) {
    return defineClass(name, bytes, 0, bytes.length, neighbour.getProtectionDomain());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String internal = name.replace('.', '/');
    File entry = path.entryOf(internal);
    if (entry == null) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = woven.get(internal);
    if (bytes == null) {
      bytes = Isolation.weave(path.bytes(entry, internal));
      woven.put(internal, bytes);
    }
    CodeSource source = new CodeSource(ClassPath.url(entry), (java.security.CodeSigner[]) null);
    return defineClass(name, bytes, 0, bytes.length, source);
  }
}
