package greenrot.worker.mock;

import greenrot.worker.describe.Access;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/**
 * Stands in for Mockito during the search, at a hundredth of its cost. A mock answers as Mockito's
 * does by default. The written tests use Mockito itself, and the final check runs them with it.
 */
public final class Mocks {
  private static final Map<Class<?>, Supplier<Object>> EMPTY = new HashMap<>();

  static {
    for (Object zero : new Object[] {false, '\0', (byte) 0, (short) 0, 0, 0L, 0f, 0d}) {
      EMPTY.put(zero.getClass(), () -> zero);
    }
    Stream.<Class<?>>of(Iterable.class, Collection.class, List.class)
        .forEach(type -> EMPTY.put(type, LinkedList::new));
    EMPTY.put(Set.class, HashSet::new);
    EMPTY.put(Map.class, HashMap::new);
    EMPTY.put(Optional.class, Optional::empty);
    EMPTY.put(Stream.class, Stream::empty);
    EMPTY.put(Duration.class, () -> Duration.ZERO);
  }

  /** A class's methods by their keys. */
  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          Map<String, Method> all = new HashMap<>();
          for (Class<?> each : Access.lineage(type)) {
            Stream.of(each.getDeclaredMethods()).forEach(it -> all.putIfAbsent(keyOf(it), it));
          }
          return all;
        }
      };

  private static final class Mock implements InvocationHandler {
    Class<?> type;
    String[] used;
    final Map<String, Object> answers = new HashMap<>();
    final Map<String, Throwable> failures = new HashMap<>();

    @Override
    public Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
      if (method.getDeclaringClass() == Object.class) {
        // No test asserts a text that looks like an identity.
        Object identity = method.getName().equals("hashCode") ? (Object) 1 : "@1";
        return arguments == null ? identity : self == arguments[0];
      }
      Call call = new Call();
      call.mock = self;
      call.key = keyOf(method);
      call.arguments = arguments == null ? new Object[0] : arguments;
      CALLS.add(call);
      if (failures.containsKey(call.key)) {
        throw failures.get(call.key);
      }
      return answers.containsKey(call.key) ? answers.get(call.key) : empty(method.getReturnType());
    }
  }

  private static final class Call {
    Object mock;
    String key;
    Object[] arguments;
  }

  /** The running test's mocks, and the calls that they have received. */
  private static final Map<Object, Mock> MOCKS = new IdentityHashMap<>();

  private static final List<Call> CALLS = new ArrayList<>();

  private Mocks() {}

  private static Object empty(Class<?> type) {
    if (type.isPrimitive() && type != void.class) {
      return Array.get(Array.newInstance(type, 1), 0);
    }
    return EMPTY.getOrDefault(type, () -> null).get();
  }

  public static String keyOf(Method method) {
    return method.getName() + Type.getMethodDescriptor(method);
  }

  /** The method of this type that has the key, or null. */
  public static Method find(Class<?> type, String key) {
    return METHODS.get(type).get(key);
  }

  /** `used` has the keys of the methods that the class under test calls. */
  public static Object of(Class<?> type, String... used) {
    Mock mock = new Mock();
    mock.type = type;
    mock.used = used;
    Object made =
        type.isInterface()
            ? Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, mock)
            : Subclasses.instance(type, mock);
    MOCKS.put(made, mock);
    return made;
  }

  public static void answer(Object mock, String key, Object value) {
    MOCKS.get(mock).answers.put(key, value);
  }

  public static void fail(Object mock, String key, Throwable failure) {
    MOCKS.get(mock).failures.put(key, failure);
  }

  public static void reset() {
    if (!MOCKS.isEmpty()) {
      MOCKS.clear();
      CALLS.clear();
    }
  }

  public static boolean isMock(Object value) {
    return MOCKS.containsKey(value);
  }

  public static boolean wereCalled() {
    return !CALLS.isEmpty();
  }

  public static int callCount() {
    return CALLS.size();
  }

  /** Says whether there were any later calls. */
  public static boolean forgetCallsAfter(int count) {
    boolean wereMore = CALLS.size() > count;
    CALLS.subList(count, CALLS.size()).clear();
    return wereMore;
  }

  public static Class<?> typeOf(Object mock) {
    return MOCKS.get(mock).type;
  }

  public static List<Method> methodsOf(Object mock) {
    List<Method> methods = new ArrayList<>();
    Stream.of(MOCKS.get(mock).used).forEach(key -> methods.add(find(typeOf(mock), key)));
    return methods;
  }

  /** The arguments of each call. */
  public static List<Object[]> callsOf(Object mock, Method method) {
    String key = keyOf(method);
    List<Object[]> found = new ArrayList<>();
    for (Call call : CALLS) {
      if (call.mock == mock && call.key.equals(key)) {
        found.add(call.arguments);
      }
    }
    return found;
  }
}
