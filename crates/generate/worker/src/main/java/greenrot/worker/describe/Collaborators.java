package greenrot.worker.describe;

import greenrot.worker.fixture.Wiring;
import greenrot.worker.load.SubjectLoader;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a container would inject into the class under test, and which types to mock. */
final class Collaborators {
  private static final String INJECTS =
      "Autowired|Inject|Resource|Value|EJB|PersistenceContext|ConfigProperty|Reference";
  private static final String MANAGES =
      "Service|Component|Repository|(Rest)?Controller|Named|Singleton|State(less|ful)|\\w+Scoped";
  private static final int MOST_MOCKED = 24;

  /** The types that have a mock, and so need no stub. */
  final Set<Class<?>> mocked = new LinkedHashSet<>();

  private final Function<String, Class<?>> nameable;
  private final Predicate<Class<?>> isImplemented;
  private final Uses uses;
  private final Wiring wiring;

  /** `isImplemented` says whether the project itself has a concrete subtype of a type. */
  Collaborators(
      Wiring wiring,
      Uses uses,
      Function<String, Class<?>> nameable,
      Predicate<Class<?>> isImplemented) {
    this.nameable = nameable;
    this.isImplemented = isImplemented;
    this.uses = uses;
    this.wiring = wiring;
  }

  private static boolean has(AnnotatedElement element, String names) {
    for (Annotation annotation : element.getAnnotations()) {
      if (annotation.annotationType().getSimpleName().matches(names)) {
        return true;
      }
    }
    return false;
  }

  /** The fields and setters that a container fills. */
  private static List<Member> injectionPoints(Class<?> type) {
    List<Member> points = new ArrayList<>();
    for (Class<?> each = type; each != null && SubjectLoader.isUsers(each); ) {
      points.addAll(Arrays.asList(each.getDeclaredFields()));
      Stream.of(each.getDeclaredMethods())
          .filter(it -> it.getParameterCount() == 1 && Modifier.isPublic(it.getModifiers()))
          .forEach(points::add);
      each = each.getSuperclass();
    }
    int fixed = Modifier.STATIC | Modifier.FINAL;
    points.removeIf(it -> (it.getModifiers() & fixed) != 0 || !has((AnnotatedElement) it, INJECTS));
    points.sort(Comparator.comparing(Member::getName));
    return points;
  }

  private static Class<?> typeOf(Member point) {
    return point instanceof Field
        ? ((Field) point).getType()
        : ((Method) point).getParameterTypes()[0];
  }

  /** Adds a snippet for each injection point of the class, and returns the types that they take. */
  List<Class<?>> inject(Class<?> type) {
    List<Member> points = injectionPoints(type);
    points.forEach(point -> wiring.addInjection(type, point));
    return points.stream().map(Collaborators::typeOf).collect(Collectors.toList());
  }

  /** Mocks what the class is given, where a real object would be hard to come by. */
  void mock(Class<?> target, List<Method> methods) {
    boolean isManaged = isManaged(target);
    List<Class<?>> given = new ArrayList<>();
    Stream.of(target.getDeclaredConstructors())
        .sorted(Comparator.comparing(Executable::toString))
        .forEach(it -> given.addAll(Arrays.asList(it.getParameterTypes())));
    injectionPoints(target).forEach(it -> given.add(typeOf(it)));
    given.removeIf(
        it -> !canMock(it) || !(isManaged || isAbstract(it) || isService(it)));
    Deque<Class<?>> open = new ArrayDeque<>(given);
    for (Method method : methods) {
      Stream.of(method.getParameterTypes()).filter(this::isLoose).forEach(open::add);
    }
    while (!open.isEmpty() && mocked.size() < MOST_MOCKED) {
      Class<?> type = open.pop();
      if (type != target && mocked.add(type)) {
        List<Method> used = uses.of(type);
        wiring.addMock(type, used);
        for (Method method : used) {
          uses.caughtAround(type, method).stream()
              .map(nameable)
              .forEach(caught -> wiring.addFailure(type, method, caught));
          Stream.of(method.getReturnType()).filter(this::isLoose).forEach(open::add);
        }
      }
    }
  }

  private static boolean isManaged(Class<?> type) {
    return has(type, MANAGES)
        || !injectionPoints(type).isEmpty()
        || Stream.of(type.getDeclaredConstructors()).anyMatch(it -> has(it, INJECTS));
  }

  /** Whether a container manages the class, or each of its constructors needs a collaborator. */
  private static boolean isService(Class<?> type) {
    Predicate<Class<?>> isRole = it -> it.isInterface() && SubjectLoader.isUsers(it);
    return isManaged(type)
        || Stream.of(type.getDeclaredConstructors())
            .allMatch(it -> Stream.of(it.getParameterTypes()).anyMatch(isRole));
  }

  /** Whether the type is abstract, and the project has nothing real to put in its place. */
  private boolean isLoose(Class<?> type) {
    return canMock(type)
        && isAbstract(type)
        && type.getTypeParameters().length == 0
        && !isImplemented.test(type);
  }

  private static boolean isAbstract(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers());
  }

  private boolean canMock(Class<?> type) {
    return SubjectLoader.isUsers(type)
        && !Modifier.isFinal(type.getModifiers())
        && !type.isEnum()
        && !type.isAnnotation()
        && nameable.apply(type.getName()) != null;
  }
}
