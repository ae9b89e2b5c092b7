package greenrot.worker.describe;

import greenrot.worker.fixture.Annotated;
import greenrot.worker.fixture.Fixtures;
import greenrot.worker.fixture.Samples;
import greenrot.worker.fixture.Stubs;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.weave.Target;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Decides which fixtures and which particular types the tests of a class may need. */
final class Planner {
  private static final int MOST_STUBBED = 24;
  private static final int MOST_ANNOTATIONS = 6;
  private static final int OF_EACH_KIND = 2;

  /** A sample of JDK types: interfaces, abstract, generic and plain classes, and an enum. */
  private static final List<Class<?>> JDK_TYPES =
      Arrays.asList(
          List.class,
          Set.class,
          Map.class,
          java.util.Queue.class,
          java.util.SortedMap.class,
          Runnable.class,
          Number.class,
          java.util.AbstractList.class,
          ArrayList.class,
          java.util.HashMap.class,
          java.util.Date.class,
          java.math.BigDecimal.class,
          Long.class,
          Double.class,
          Boolean.class,
          Character.class,
          java.util.concurrent.TimeUnit.class);

  /** The types to try for parameters of type Class, Type or Object. */
  final Set<Class<?>> specificTypes = new LinkedHashSet<>();

  private final Target target;
  private final CallGraph graph;
  private final Function<String, Class<?>> nameable;
  private final Fixtures fixtures;
  private final Stubs stubs;

  Planner(
      Target target,
      CallGraph graph,
      Function<String, Class<?>> nameable,
      Fixtures fixtures,
      Uses uses) {
    this.target = target;
    this.graph = graph;
    this.nameable = nameable;
    this.fixtures = fixtures;
    stubs = new Stubs(fixtures, uses);
  }

  /** `needed` maps each type that tests must make to its distance from the class under test. */
  void plan(
      Map<Class<?>, Integer> needed,
      Set<Class<?>> mocked,
      Predicate<Class<?>> jdkMakes,
      boolean withLambdas) {
    List<Class<?>> types = new ArrayList<>(needed.keySet());
    types.sort(Comparator.<Class<?>, Integer>comparing(needed::get).thenComparing(Class::getName));
    types.removeIf(type -> needed.get(type) > 2);
    types.stream()
        .filter(type -> !mocked.contains(type) && wantsStub(type, jdkMakes) && stubs.canStub(type))
        .limit(MOST_STUBBED)
        .forEach(type -> stubs.add(type, withLambdas));
    Samples.addTextSources(fixtures, needed.keySet(), withLambdas);
    Samples.addBrokenStreams(fixtures, needed.keySet());
    boolean takesTypes = types.stream().anyMatch(it -> needed.get(it) <= 1 && isReflective(it));
    if (takesTypes || target.reflects) {
      Samples.addClasses(fixtures);
      Samples.addReflection(fixtures, needed.keySet());
      specificTypes.addAll(JDK_TYPES);
      addProjectTypes();
      addAnnotated(needed.keySet());
    }
  }

  private static boolean isReflective(Class<?> type) {
    return type == Annotation.class
        || Type.class.isAssignableFrom(type)
        || Member.class.isAssignableFrom(type)
        || AnnotatedElement.class.isAssignableFrom(type);
  }

  /** Does not stub JDK data interfaces such as List, whose real implementations show more. */
  private static boolean wantsStub(Class<?> type, Predicate<Class<?>> jdkMakes) {
    return SubjectLoader.isUsers(type)
        || type.getName().startsWith("java.util.function.")
        || type == Comparator.class
        || type.isInterface()
            && !type.isAssignableFrom(String.class)
            && !type.isAssignableFrom(ArrayList.class)
            && !isReflective(type)
            && !jdkMakes.test(type);
  }

  private List<ClassNode> nearestFirst(Predicate<ClassNode> wanted) {
    Set<ClassNode> nodes = new LinkedHashSet<>(graph.usedBy(target.woven.keySet(), 40));
    nodes.addAll(graph.classes.values());
    nodes.removeIf(wanted.negate());
    return new ArrayList<>(nodes);
  }

  private void addProjectTypes() {
    int kinds =
        Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT | Opcodes.ACC_ENUM | Opcodes.ACC_ANNOTATION;
    List<Predicate<ClassNode>> each =
        Arrays.asList(
            node -> (node.access & kinds) == (Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT),
            node -> (node.access & kinds) == Opcodes.ACC_ABSTRACT,
            node -> (node.access & kinds) == Opcodes.ACC_ENUM,
            node -> (node.access & kinds) == 0 && String.valueOf(node.signature).startsWith("<"));
    for (Predicate<ClassNode> kind : each) {
      nearestFirst(kind).stream()
          .map(node -> nameable.apply(node.name))
          .filter(type -> type != null)
          .limit(OF_EACH_KIND)
          .forEach(specificTypes::add);
    }
  }

  private void addAnnotated(Set<Class<?>> needed) {
    Annotated annotated = new Annotated(fixtures, this::classesFor);
    nearestFirst(node -> (node.access & Opcodes.ACC_ANNOTATION) != 0).stream()
        .map(node -> nameable.apply(node.name))
        .filter(type -> type != null && Annotated.isSeenAtRunTime(type))
        .limit(MOST_ANNOTATIONS)
        .forEach(
            type ->
                annotated.add(type, needed.contains(type) || needed.contains(Annotation.class)));
  }

  /** Values for an annotation's Class element: its bound, or classes that its readers use. */
  private List<String> classesFor(Method element) {
    Class<?> bound = Annotated.boundOf(element);
    Set<Class<?>> named = new LinkedHashSet<>();
    if (bound == Object.class) {
      Constants constants = new Constants();
      String owner = org.objectweb.asm.Type.getInternalName(element.getDeclaringClass());
      String descriptor = org.objectweb.asm.Type.getMethodDescriptor(element);
      graph
          .callersOf(owner, element.getName(), descriptor)
          .forEach(it -> constants.addAll(it.method));
      constants.types.stream().map(nameable).forEach(named::add);
      named.removeIf(it -> it == null || it.isAnnotation() || !SubjectLoader.isUsers(it));
    }
    named.add(bound);
    List<String> classes = new ArrayList<>();
    for (Class<?> type : named) {
      boolean isStubbed = Modifier.isAbstract(type.getModifiers()) && stubs.canStub(type);
      classes.add(isStubbed ? stubs.classFor(type) : Fixtures.mention(type));
    }
    return classes;
  }
}
