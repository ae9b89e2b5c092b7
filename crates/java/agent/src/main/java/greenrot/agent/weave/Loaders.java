package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.record.Facts;
import java.greenrot.Probe;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** What is known of the class loaders of instrumented code. */
public final class Loaders {
  public static final boolean IN_MAVEN = System.getProperty("classworlds.conf") != null;

  private static final String MAVEN_REALM = "org.codehaus.plexus.classworlds.realm.ClassRealm";
  private static final Map<ClassLoader, Boolean> SEE_PROBE =
      Collections.synchronizedMap(new WeakHashMap<ClassLoader, Boolean>());
  private static final Map<ClassLoader, Boolean> DESCRIBED =
      Collections.synchronizedMap(new WeakHashMap<ClassLoader, Boolean>());

  private Loaders() {}

  /** Whether the loader can load the probe. If not, instrumenting its classes would fail tests. */
  public static boolean seesProbe(ClassLoader loader) {
    Boolean sees = SEE_PROBE.get(loader);
    if (sees == null) {
      try {
        sees = Class.forName(Probe.class.getName(), false, loader) == Probe.class;
      } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
        sees = false;
      }
      SEE_PROBE.put(loader, sees);
    }
    return sees;
  }

  /** Maven starts while the plan is still being written, and must not wait for it. */
  public static boolean isMavensOwn(ClassLoader loader) {
    return IN_MAVEN && (loader.getClass().getName().equals(MAVEN_REALM) || loader == ClassLoader.getSystemClassLoader());
  }

  /** Reports which of the plan's wanted resources, such as test engines, this loader can find. */
  static void describe(ClassLoader loader) {
    if (DESCRIBED.put(loader, true) == null) {
      for (String resource : Session.plan().wanted) {
        if (loader.getResource(resource) != null) {
          Session.trace().facts(Facts.has(resource));
        }
      }
    }
  }
}
