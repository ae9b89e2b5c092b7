package greenrot.worker.describe;

import greenrot.worker.load.ClassPath;
import greenrot.worker.load.SubjectLoader;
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

  public Universe(ClassPath path, ClassLoader loader, Target target, Access access) {
    this.path = path;
    this.loader = loader;
    this.target = target;
    this.access = access;
    index = new Index(path);
    catalogue = new Catalogue(access);
  }

  public Object describe() {
    Constants own = new Constants();
    int targetId = addTarget(own);
    List<Integer> seeded = new ArrayList<>();
    for (String name : own.types) {
      Class<?> type = load(name);
      if (type != null && access.canName(type)) {
        seeded.add(catalogue.idOf(type));
        need(type, 1);
      }
    }
    while (!open.isEmpty()) {
      supply(open.pop());
    }
    Constants others = new Constants();
    for (Class<?> type : included) {
      String name = Type.getInternalName(type);
      if (!target.woven.containsKey(name)) {
        others.addAll(path.node(name));
      }
    }
    return Json.object(
        "target", targetId,
        "seeded_types", seeded,
        "members", catalogue.members,
        "classes", catalogue.classes,
        "own_constants", own.describe(),
        "other_constants", others.describe(),
        "probes", target.probes.describe(),
        "routines", target.probes.describeRoutines());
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
      Class.forName(shown, true, loader);
      return catalogue.idOf(main);
    } catch (UnsupportedClassVersionError error) {
      throw new Refusal(
          "`" + shown + "` was compiled for a newer Java than this JDK ("
              + System.getProperty("java.version") + "); set JAVA_HOME");
    } catch (ClassNotFoundException | NoClassDefFoundError error) {
      String missing = String.valueOf(error.getMessage()).replace('/', '.');
      throw new Refusal("`" + shown + "` needs `" + missing + "`, which is not on the classpath");
    } catch (Error error) {
      Throwable cause = error.getCause() == null ? error : error.getCause();
      throw new Refusal("`" + shown + "` cannot be initialised: " + cause);
    }
  }

  /** An anonymous or private class is reached through the methods of the types above it. */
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
      need(bound instanceof ParameterizedType ? ((ParameterizedType) bound).getRawType() : bound, depth);
    } else if (((Class<?>) type).isArray()) {
      need(((Class<?>) type).getComponentType(), depth);
    } else if (!((Class<?>) type).isPrimitive() && depths.putIfAbsent((Class<?>) type, depth) == null) {
      open.add((Class<?>) type);
    }
  }

  /** Adds the ways to make a value of this type. */
  private void supply(Class<?> type) {
    int depth = depths.get(type);
    String name = Type.getInternalName(type);
    List<String> relatives = new ArrayList<>();
    if (SubjectLoader.isUsers(type)) {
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
      Class<?> loaded = depth <= DEEPEST && included.size() < MOST_CLASSES ? load(relative) : null;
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

  /** The few that a test can name and whose names share the most with the class under test. */
  private List<String> nearest(Set<String> names) {
    List<String> sorted = new ArrayList<>(names);
    sorted.removeIf(name -> name.matches(".*\\$\\d.*"));
    sorted.sort(Comparator.comparing(name -> -sharedPrefix(name)));
    return sorted.subList(0, Math.min(sorted.size(), MOST_RELATIVES));
  }

  private int sharedPrefix(String name) {
    int length = 0;
    while (length < name.length() && target.name.regionMatches(0, name, 0, length + 1)) {
      length++;
    }
    return length;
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
      // Of what is inherited from the JDK, only collections have anything that a test should call.
      boolean isWorthCalling =
          SubjectLoader.isUsers(declarer)
              || declarer.getName().matches("java\\.util\\.Abstract\\w+");
      if (access.canUse(member) && isWorthCalling && !member.getName().equals("finalize")) {
        add(type, member, depth, isTarget && isOwn ? Catalogue.Role.TARGET : Catalogue.Role.HELPER);
      }
    }
  }

  private void add(Class<?> owner, Member member, int depth, Catalogue.Role role) {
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
