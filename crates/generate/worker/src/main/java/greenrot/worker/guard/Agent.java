package greenrot.worker.guard;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Installs the guard before any code under test is loaded. */
public final class Agent {
  private static final String[] OPENED = {
    "java.lang", "java.io", "java.nio", "java.text", "java.util", "java.util.concurrent",
    "java.util.concurrent.atomic"
  };

  private Agent() {}

  /** The options hold `guard`, `search`, both or neither. */
  public static void premain(String options, Instrumentation jvm) throws Exception {
    boolean guard = options.contains("guard");
    boolean search = options.contains("search");
    if (search) {
      openToWorker(jvm);
    }
    new JdkWeaver(guard, search).install(jvm);
    if (guard) {
      Guard.arm();
    }
    if (search) {
      Host.arm();
    }
  }

  /** Opens JDK packages to the worker, so snapshots can read them. User code gains no access. */
  private static void openToWorker(Instrumentation jvm) throws ReflectiveOperationException {
    Method moduleOf;
    try {
      moduleOf = Class.class.getMethod("getModule");
    } catch (NoSuchMethodException beforeModules) {
      return;
    }
    Map<String, Set<Object>> opens = new HashMap<>();
    for (String name : OPENED) {
      opens.put(name, Collections.singleton(moduleOf.invoke(Agent.class)));
    }
    Class<?> module = moduleOf.getReturnType();
    Set<?> none = Collections.emptySet();
    Map<?, ?> nothing = Collections.emptyMap();
    Instrumentation.class
        .getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(jvm, moduleOf.invoke(Object.class), none, nothing, opens, none, nothing);
  }
}
