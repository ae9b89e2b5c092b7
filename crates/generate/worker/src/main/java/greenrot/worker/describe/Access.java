package greenrot.worker.describe;

import greenrot.worker.load.SubjectLoader;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a test in the package of the class under test may name. */
public final class Access {
  /** The full name of the test class. */
  public final String suite;

  private final String home;

  public Access(String suite) {
    this.suite = suite;
    home = packageOf(suite);
  }

  /** Whether the type is the test class or one of its fixtures. */
  public boolean isFixture(Class<?> type) {
    return (type.getName() + "$").startsWith(suite + "$");
  }

  /** Whether a caller has to declare or catch an exception. */
  public static boolean throwsChecked(Executable code) {
    return Stream.of(code.getExceptionTypes())
        .filter(it -> !RuntimeException.class.isAssignableFrom(it))
        .anyMatch(it -> !Error.class.isAssignableFrom(it));
  }

  public static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  private boolean allows(int modifiers, Class<?> from) {
    return Modifier.isPublic(modifiers)
        || !Modifier.isPrivate(modifiers) && packageOf(from.getName()).equals(home);
  }

  public boolean canName(Class<?> type) {
    if (type.isArray()) {
      return canName(type.getComponentType());
    } else if (type.isPrimitive()) {
      return true;
    }
    try {
      boolean isInternal =
          !SubjectLoader.isUsers(type) && type.getName().matches("(sun|jdk|com\\.sun)\\..*");
      return !isInternal
          && !type.isSynthetic()
          && type.getCanonicalName() != null
          && allows(type.getModifiers(), type)
          && (type.getDeclaringClass() == null || canName(type.getDeclaringClass()));
    } catch (LinkageError | InternalError broken) {
      return false;
    }
  }

  public boolean canUse(Member member) {
    return !member.isSynthetic() && allows(member.getModifiers(), member.getDeclaringClass());
  }

  /** The type itself, or its nearest superclass that a test may name. */
  public Class<?> nearest(Class<?> type) {
    while (type != null && !canName(type)) {
      type = type.getSuperclass();
    }
    return type == null ? Object.class : type;
  }

  /** The type and all that it extends or implements, the nearest first. */
  public static Set<Class<?>> lineage(Class<?> type) {
    Set<Class<?>> all = new LinkedHashSet<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      all.add(each);
    }
    for (Class<?> each : new ArrayList<>(all)) {
      for (Class<?> parent : each.getInterfaces()) {
        all.addAll(lineage(parent));
      }
    }
    return all;
  }

  /** The methods that a test can call on the type, in a fixed order, without those of Object. */
  public List<Method> methodsOf(Class<?> type) {
    Map<String, Method> bySignature = new TreeMap<>();
    Set<String> bridged = new HashSet<>();
    for (Class<?> each : lineage(type)) {
      List<String> bridges = new ArrayList<>();
      Method[] declared = each == Object.class ? new Method[0] : each.getDeclaredMethods();
      for (Method method : declared) {
        String signature = method.getName() + Arrays.toString(method.getParameterTypes());
        boolean isInherited =
            each == type || !each.isInterface() || !Modifier.isStatic(method.getModifiers());
        if (method.isBridge() && standsForAnother(method, declared)) {
          bridges.add(signature);
        } else if (canUse(method)
            && allows(method.getModifiers(), type)
            && isInherited
            && !bridged.contains(signature)) {
          bySignature.putIfAbsent(signature, method);
        }
      }
      bridged.addAll(bridges);
    }
    return new ArrayList<>(bySignature.values());
  }

  /** Whether a bridge delegates to an overload, rather than exposing an inherited method. */
  private static boolean standsForAnother(Method bridge, Method[] declared) {
    return Stream.of(declared)
        .anyMatch(
            it ->
                !it.isBridge()
                    && it.getName().equals(bridge.getName())
                    && it.getParameterCount() == bridge.getParameterCount());
  }
}
