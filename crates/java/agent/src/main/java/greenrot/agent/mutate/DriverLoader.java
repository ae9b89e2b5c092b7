package greenrot.agent.mutate;

import greenrot.agent.runners.Case;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.Map;

/** Loads the drivers below the class path, because the boot class path cannot see the frameworks. */
final class DriverLoader extends ClassLoader {
  private static final String PACKAGE = "greenrot.agent.drivers.";
  private static final String[] NAMES = {"PlatformDriver", "JUnit4Driver", "JUnit3Driver", "TestNgDriver"};

  private final Map<Case.Framework, Driver> drivers = new EnumMap<>(Case.Framework.class);

  Driver driverOf(Case.Framework framework) throws ReflectiveOperationException {
    if (!drivers.containsKey(framework)) {
      drivers.put(framework, (Driver) loadClass(PACKAGE + NAMES[framework.ordinal()]).getConstructor().newInstance());
    }
    return drivers.get(framework);
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(PACKAGE)) {
      return getParent().loadClass(name);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
      byte[] bytes = new byte[in.available()];
      new DataInputStream(in).readFully(bytes);
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
