package greenrot.agent.runners;

import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads a framework's objects by reflection, as the boot class path cannot see its classes. */
final class Getters {
  private static final ClassValue<Map<String, Method>> KNOWN = new ClassValue<Map<String, Method>>() {
    @Override
    protected Map<String, Method> computeValue(Class<?> type) {
      return new ConcurrentHashMap<>();
    }
  };

  private Getters() {}

  /** Calls a public method without parameters. An `Optional` gives its value, or null. */
  @DontInline
  @DontInlineOn8
  static Object get(Object target, String name) throws ReflectiveOperationException {
    Method known = KNOWN.get(target.getClass()).get(name);
    Object value = known != null ? known.invoke(target) : search(target, name);
    return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
  }

  @DontInline
  @DontInlineOn8
  static boolean isA(Object value, String className) {
    for (Class<?> type = value == null ? null : value.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(className)) {
        return true;
      }
    }
    return false;
  }

  /** Tries each supertype too, because the object's own class may be hidden in its module. */
  private static Object search(Object target, String name) throws ReflectiveOperationException {
    Deque<Class<?>> types = new ArrayDeque<>();
    types.add(target.getClass());
    for (Class<?> type = types.poll(); type != null; type = types.poll()) {
      if (Modifier.isPublic(type.getModifiers())) {
        try {
          Method method = type.getMethod(name);
          Object value = method.invoke(target);
          KNOWN.get(target.getClass()).put(name, method);
          return value;
        } catch (NoSuchMethodException e) {
          continue;
        } catch (IllegalAccessException hidden) {
          // A supertype may declare the same method and be accessible.
        }
      }
      types.addAll(Arrays.asList(type.getInterfaces()));
      if (type.getSuperclass() != null) {
        types.add(type.getSuperclass());
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }
}
