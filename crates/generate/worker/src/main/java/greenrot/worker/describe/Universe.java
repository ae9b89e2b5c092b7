package greenrot.worker.describe;

import static java.util.stream.Collectors.toList;

import greenrot.worker.fixture.Fixtures;
import greenrot.worker.fixture.Wiring;
import greenrot.worker.load.ClassPath;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.run.Watchdog;
import greenrot.worker.weave.Target;
import greenrot.worker.wire.Json;
import greenrot.worker.wire.Refusal;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/**
 * Everything that tests of one class may use: its own members and, a few steps outward, the
 * constructors, factories, builders and subtypes that make their arguments.
 */
public final class Universe {
  private static final int DEEPEST = 3;
  private static final int MOST_CLASSES = 250;
  private static final int MOST_RELATIVES = 12;
  private static final int MOST_READ_FOR_TOKENS = 60;

  private final ClassPath path;
  private final ClassLoader loader;
  private final Target target;
  private final Access access;
  private final Index index;
  private final Catalogue catalogue;
  private final JdkInputs jdk = new JdkInputs();
  private final Map<Class<?>, Integer> depths = new HashMap<>();
  private final Deque<Class<?>> open = new ArrayDeque<>();
  private final Set<Class<?>> included = new LinkedHashSet<>();
  private final Set<Class<?>> results = new LinkedHashSet<>();
  private final Constants own = new Constants();
  private final List<Integer> seeded = new ArrayList<>();
  private final Set<String> entryClasses = new LinkedHashSet<>();
  private final CallGraph graph;
  private final Fixtures fixtures;
  private final Planner planner;
  private final Uses uses;
  private Collaborators collaborators;
  private int targetId;

  public Universe(ClassPath path, ClassLoader loader, Target target, Access access) {
    this.path = path;
    this.loader = loader;
    this.target = target;
    this.access = access;
    index = new Index(path);
    graph = new CallGraph(path, target.name);
    catalogue = new Catalogue(access, graph.classes);
    fixtures = new Fixtures(access);
    uses = new Uses(target.woven.keySet().stream().map(path::node).collect(toList()));
    planner = new Planner(target, graph, this::nameable, fixtures, uses);
  }

  /** Explores, and returns the fixtures to compile. `mined` has the existing tests' types. */
  public Object plan(boolean withLambdas, boolean withLibraries, List<String> mined) {
    targetId = addTarget(own);
    Class<?> main = load(target.name);
    Wiring wiring = new Wiring(fixtures, withLibraries && nameable(Wiring.SPRING_FIELDS) != null);
    collaborators = new Collaborators(wiring, uses, this::nameable, this::isImplemented);
    collaborators.inject(main).forEach(type -> need(type, 1));
    if (withLibraries && nameable("org.mockito.ArgumentMatchers") != null) {
      collaborators.mock(main, access.methodsOf(main));
    }
    for (Class<?> mocked : collaborators.mocked) {
      uses.of(mocked).forEach(method -> need(method.getGenericReturnType(), 1));
    }
    for (Executable entry : EntryPoints.find(graph, target, this::nameable)) {
      add(entry.getDeclaringClass(), entry, 0, Catalogue.Role.ENTRY);
      need(entry.getDeclaringClass(), 1);
      entryClasses.add(Type.getInternalName(entry.getDeclaringClass()));
    }
    for (String name : own.types) {
      Class<?> type = nameable(name);
      if (type != null) {
        seeded.add(catalogue.idOf(type));
        need(type, 1);
      }
    }
    supplyAll();
    includeResults();
    for (Class<?> type : new ArrayList<>(included)) {
      boolean isOurs = graph.classes.containsKey(Type.getInternalName(type));
      if (isOurs && type != main && depths.getOrDefault(type, DEEPEST) < DEEPEST) {
        collaborators.inject(type).forEach(it -> need(it, DEEPEST - 1));
      }
    }
    supplyAll();
    planner.plan(depths, collaborators.mocked, type -> !jdk.makersOf(type).isEmpty(), withLambdas);
    mined.stream().map(this::nameable).filter(Objects::nonNull).forEach(planner.specificTypes::add);
    return fixtures.describe();
  }

  private boolean isImplemented(Class<?> type) {
    return index.subtypesOf(Type.getInternalName(type)).stream()
        .filter(graph.classes::containsKey)
        .map(this::nameable)
        .anyMatch(it -> it != null && !Modifier.isAbstract(it.getModifiers()));
  }

  /** Call this once the fixtures are compiled. */
  public Object describe() {
    Constants others = new Constants();
    List<Integer> subjects = addFixtures(others);
    List<Integer> specific = new ArrayList<>();
    for (Class<?> type : planner.specificTypes) {
      specific.add(catalogue.idOf(type));
      need(type, DEEPEST);
    }
    supplyAll();
    for (Class<?> type : included) {
      String name = Type.getInternalName(type);
      if (!target.woven.containsKey(name)) {
        others.addAll(path.node(name));
      }
    }
    // Take tokens from the classes that it uses too, since they often parse its text inputs.
    Constants near = new Constants();
    graph.usedBy(target.woven.keySet(), MOST_READ_FOR_TOKENS).forEach(near::addAll);
    graph.usedBy(entryClasses, MOST_READ_FOR_TOKENS).forEach(near::addAll);
    others.tokens.addAll(near.tokens);
    others.patterns.addAll(near.patterns);
    return Json.object(
        "target",
        targetId,
        "is_internal",
        target.isInternal,
        "seeded_types",
        seeded,
        "specific_types",
        specific,
        "fixture_types",
        subjects,
        "members",
        catalogue.members,
        "classes",
        catalogue.classes,
        "own_constants",
        own.describe(),
        "other_constants",
        others.describe(),
        "probes",
        target.probes.describe(),
        "routines",
        target.probes.describeRoutines());
  }

  /** Adds the fixtures' makers, and returns the ids of the fixtures meant for reflection. */
  private List<Integer> addFixtures(Constants constants) {
    List<Integer> subjects = new ArrayList<>();
    List<Member> makers = new ArrayList<>();
    for (String name : fixtures.classNames()) {
      Class<?> type = nameable(name);
      if (type == null) {
        continue;
      } else if (!Modifier.isAbstract(type.getModifiers())) {
        makers.addAll(Arrays.asList(type.isEnum() ? type.getFields() : type.getConstructors()));
      }
      if (fixtures.isSubject(type)) {
        subjects.add(catalogue.idOf(type));
        Stream.of(type.getDeclaredFields()).forEach(field -> constants.tokens.add(field.getName()));
        if (target.reflects && !type.isEnum()) {
          Stream.of(type.getDeclaredFields()).forEach(field -> own.add(field.getName()));
          Stream.of(type.getDeclaredMethods()).forEach(method -> own.add(method.getName()));
        }
      }
    }
    Class<?> snippets = nameable(access.suite);
    if (snippets != null && !fixtures.describe().isEmpty()) {
      Stream.of(snippets.getDeclaredMethods()).filter(access::canUse).forEach(makers::add);
    }
    makers.sort(Comparator.comparing(Member::toString));
    for (Member maker : makers) {
      // What a mock returns is as near to the class under test as what a test passes.
      int depth = resultOf(maker) == void.class ? 0 : DEEPEST - 1;
      add(maker.getDeclaringClass(), maker, depth, Catalogue.Role.MAKER);
    }
    return subjects;
  }

  /** Includes the types that methods under test return, so that tests can use the results. */
  private void includeResults() {
    for (Class<?> result : results) {
      if (SubjectLoader.isUsers(result)
          && nameable(result.getName()) != null
          && !result.isArray()) {
        include(result, DEEPEST - 1, false);
      }
    }
    supplyAll();
  }

  private void supplyAll() {
    while (!open.isEmpty()) {
      supply(open.pop());
    }
  }

  /** Returns the class if it loads with all its members and a test can name it, or else null. */
  private Class<?> nameable(String name) {
    try {
      Class<?> type = load(name);
      if (type == null || !access.canName(type)) {
        return null;
      }
      type.getDeclaredMethods();
      type.getDeclaredConstructors();
      return type;
    } catch (LinkageError needsAMissingClass) {
      return null;
    }
  }

  private int addTarget(Constants constants) {
    String shown = target.name.replace('/', '.');
    try {
      Class<?> main = Class.forName(shown, false, loader);
      for (String name : target.woven.keySet()) {
        constants.addAll(path.node(name));
        Class<?> type = Class.forName(name.replace('/', '.'), false, loader);
        if (access.canName(type)) {
          include(type, 0, true);
          need(type, 0);
        } else {
          exposeOverrides(type);
        }
      }
      if (!access.canName(main)) {
        throw new Refusal("`" + shown + "` is private or local; name the class around it");
      }
      Watchdog.initialise(shown, loader);
      return catalogue.idOf(main);
    } catch (UnsupportedClassVersionError error) {
      throw new Refusal(
          "`"
              + shown
              + "` was compiled for a newer Java than this JDK ("
              + System.getProperty("java.version")
              + "); set JAVA_HOME");
    } catch (ClassNotFoundException | NoClassDefFoundError error) {
      String missing = String.valueOf(error.getMessage()).replace('/', '.');
      throw new Refusal("`" + shown + "` needs `" + missing + "`, which is not on the classpath");
    } catch (Error error) {
      Throwable cause = error.getCause() == null ? error : error.getCause();
      throw new Refusal("`" + shown + "` cannot be initialised: " + cause);
    }
  }

  /** Makes an anonymous or private class callable through its supertypes' methods. */
  private void exposeOverrides(Class<?> hidden) {
    for (Class<?> parent : Access.lineage(hidden)) {
      if (!access.canName(parent)) {
        continue;
      }
      for (Method method : access.methodsOf(parent)) {
        if (!Modifier.isStatic(method.getModifiers())
            && Stream.of(hidden.getDeclaredMethods())
                .anyMatch(it -> it.getName().equals(method.getName()))) {
          add(parent, method, 0, Catalogue.Role.OVERRIDDEN);
          need(parent, 1);
        }
      }
    }
  }

  private Class<?> load(String name) {
    try {
      return Class.forName(name.replace('/', '.'), false, loader);
    } catch (ClassNotFoundException | LinkageError | SecurityException unusable) {
      return null;
    }
  }

  private void need(java.lang.reflect.Type type, int depth) {
    if (type instanceof ParameterizedType) {
      need(((ParameterizedType) type).getRawType(), depth);
      Stream.of(((ParameterizedType) type).getActualTypeArguments()).forEach(it -> need(it, depth));
    } else if (type instanceof WildcardType) {
      need(((WildcardType) type).getUpperBounds()[0], depth);
    } else if (type instanceof GenericArrayType) {
      need(((GenericArrayType) type).getGenericComponentType(), depth);
    } else if (type instanceof TypeVariable) {
      java.lang.reflect.Type bound = ((TypeVariable<?>) type).getBounds()[0];
      need(
          bound instanceof ParameterizedType ? ((ParameterizedType) bound).getRawType() : bound,
          depth);
    } else if (((Class<?>) type).isArray()) {
      depths.putIfAbsent((Class<?>) type, depth);
      need(((Class<?>) type).getComponentType(), depth);
    } else if (!((Class<?>) type).isPrimitive()
        && depths.putIfAbsent((Class<?>) type, depth) == null) {
      open.add((Class<?>) type);
    }
  }

  /** Adds the ways to make a value of this type. */
  private void supply(Class<?> type) {
    int depth = depths.get(type);
    String name = Type.getInternalName(type);
    List<String> relatives = new ArrayList<>();
    if (collaborators.mocked.contains(type) && !isImplemented(type)) {
      return;
    } else if (SubjectLoader.isUsers(type)) {
      relatives.add(name);
      relatives.addAll(nearest(index.subtypesOf(name)));
      relatives.addAll(nearest(index.makersOf(name)));
    } else {
      List<Member> makers = jdk.makersOf(type);
      makers.forEach(it -> add(it.getDeclaringClass(), it, depth, Catalogue.Role.MAKER));
      if (makers.isEmpty() && type.isInterface() && !type.isAssignableFrom(String.class)) {
        relatives.addAll(nearest(index.subtypesOf(name)));
        relatives.removeIf(it -> !path.entryOf(it).equals(path.entryOf(target.name)));
      }
    }
    for (String relative : relatives) {
      // A framework is too large to explore as far as the project itself.
      int deepest = graph.classes.containsKey(relative) ? DEEPEST : DEEPEST - 1;
      Class<?> loaded = depth <= deepest && included.size() < MOST_CLASSES ? load(relative) : null;
      try {
        if (loaded != null && access.canName(loaded)) {
          include(loaded, depth, false);
          if (!type.isAssignableFrom(loaded)) {
            need(loaded, depth + 1);
          }
        }
      } catch (LinkageError | TypeNotPresentException needsAMissingClass) {
        continue;
      }
    }
  }

  /** The few non-anonymous classes whose names are closest to that of the class under test. */
  private List<String> nearest(Set<String> names) {
    List<String> sorted = new ArrayList<>(names);
    sorted.removeIf(name -> name.matches(".*\\$\\d.*"));
    sorted.sort(Names.nearestTo(target.name));
    return sorted.subList(0, Math.min(sorted.size(), MOST_RELATIVES));
  }

  private void include(Class<?> type, int depth, boolean isTarget) {
    if (!included.add(type)) {
      return;
    }
    List<Member> members = new ArrayList<>();
    if (!Modifier.isAbstract(type.getModifiers()) && !type.isEnum()) {
      members.addAll(Arrays.asList(type.getDeclaredConstructors()));
    }
    for (Field field : type.getDeclaredFields()) {
      boolean isLiteral = field.getType().isPrimitive() || field.getType() == String.class;
      if (Modifier.isStatic(field.getModifiers()) && !isLiteral) {
        members.add(field);
      }
    }
    members.sort(Comparator.comparing(Member::toString));
    members.addAll(access.methodsOf(type));
    for (Member member : members) {
      Class<?> declarer = member.getDeclaringClass();
      boolean isOwn = target.woven.containsKey(Type.getInternalName(declarer));
      // Among methods inherited from the JDK, only those of collections are worth calling.
      boolean isWorthCalling =
          SubjectLoader.isUsers(declarer)
              || declarer.getName().matches("java\\.util\\.Abstract\\w+");
      boolean isAnothers =
          Modifier.isStatic(member.getModifiers())
              && declarer != type
              && included.contains(declarer);
      if (access.canUse(member)
          && isWorthCalling
          && !isAnothers
          && !member.getName().equals("finalize")) {
        add(type, member, depth, isTarget && isOwn ? Catalogue.Role.TARGET : Catalogue.Role.HELPER);
      }
    }
  }

  private void add(Class<?> owner, Member member, int depth, Catalogue.Role role) {
    if (role == Catalogue.Role.TARGET) {
      results.add(resultOf(member));
    }
    if (catalogue.add(owner, member, role) && member instanceof Executable) {
      for (java.lang.reflect.Type parameter : ((Executable) member).getGenericParameterTypes()) {
        need(parameter, depth + 1);
      }
    }
  }

  public static Class<?> resultOf(Member member) {
    return member instanceof Method
        ? ((Method) member).getReturnType()
        : member instanceof Field ? ((Field) member).getType() : member.getDeclaringClass();
  }
}
