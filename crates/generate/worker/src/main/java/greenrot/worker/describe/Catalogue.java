package greenrot.worker.describe;

import greenrot.worker.load.SubjectLoader;
import greenrot.worker.wire.Json;
import java.io.File;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Numbers classes and members, and describes them with their generic types. */
final class Catalogue {
  /** Why tests may use a member. */
  enum Role {
    /** The class under test declares the member. */
    TARGET,
    /** A private or anonymous class inside the class under test overrides the member. */
    OVERRIDDEN,
    /** The member is a public method of another class that leads to the class under test. */
    ENTRY,
    /** The member belongs to another of the user's classes. */
    HELPER,
    /** The member belongs to the JDK or a fixture, and makes an input. */
    MAKER
  }

  /** Classes that the search builds by itself. `types.rs` depends on this order. */
  private static final Class<?>[] BUILT_IN = {
    Object.class,
    String.class,
    Class.class,
    File.class,
    Boolean.class,
    Character.class,
    Byte.class,
    Short.class,
    Integer.class,
    Long.class,
    Float.class,
    Double.class,
    ArrayList.class,
    LinkedHashSet.class,
    java.util.LinkedList.class,
    TreeSet.class,
    LinkedHashMap.class,
    TreeMap.class
  };

  final List<Map<String, Object>> classes = new ArrayList<>();
  final List<Object> members = new ArrayList<>();
  private final Map<Class<?>, Integer> ids = new HashMap<>();
  private final Set<String> known = new HashSet<>();
  private final Access access;

  /** The project's own classes, whose debug information names their parameters. */
  private final Map<String, ClassNode> own;

  Catalogue(Access access, Map<String, ClassNode> own) {
    this.access = access;
    this.own = own;
    // Describing a class numbers its parents, so these get their numbers before any is described.
    Stream.of(BUILT_IN).forEach(this::number);
    Stream.of(BUILT_IN).forEach(this::describe);
  }

  int idOf(Class<?> type) {
    if (!ids.containsKey(type)) {
      number(type);
      describe(type);
    }
    return ids.get(type);
  }

  private void number(Class<?> type) {
    ids.put(type, classes.size());
    classes.add(
        Json.object(
            "name", type.getName(),
            "source_name", access.canName(type) ? type.getCanonicalName() : null,
            "is_users", SubjectLoader.isUsers(type),
            "is_own", own.containsKey(org.objectweb.asm.Type.getInternalName(type))));
  }

  private void describe(Class<?> type) {
    Map<String, Object> described = classes.get(ids.get(type));
    try {
      List<Type> parents = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
      if (type.getSuperclass() != null) {
        parents.add(0, type.getGenericSuperclass());
      }
      described.put("variables", variables(type.getTypeParameters()));
      described.put("parents", types(parents.toArray(new Type[0])));
    } catch (LinkageError | TypeNotPresentException needsAMissingClass) {
      described.put("variables", Collections.emptyList());
      described.put("parents", Collections.emptyList());
    }
  }

  /** Adds a member. Returns false if it is known, or takes a type that a test cannot name. */
  boolean add(Class<?> owner, Member member, Role role) {
    Executable code = member instanceof Executable ? (Executable) member : null;
    Class<?>[] erased = code == null ? new Class<?>[0] : code.getParameterTypes();
    if (!known.add(owner + " " + member) || !Stream.of(erased).allMatch(access::canName)) {
      return false;
    }
    boolean isStatic = Modifier.isStatic(member.getModifiers());
    boolean isInner = owner.isMemberClass() && !Modifier.isStatic(owner.getModifiers());
    String kind = isStatic ? "static" : "instance";
    String descriptor = "";
    Type result = owner;
    if (member instanceof Field) {
      kind = "constant";
      result = ((Field) member).getGenericType();
    } else if (member instanceof Method) {
      descriptor = org.objectweb.asm.Type.getMethodDescriptor((Method) member);
      result = ((Method) member).getGenericReturnType();
    } else {
      kind = isInner ? "inner-constructor" : "constructor";
      descriptor = org.objectweb.asm.Type.getConstructorDescriptor((Constructor<?>) member);
    }
    Type[] generic = code == null ? erased : code.getGenericParameterTypes();
    members.add(
        Json.object(
            "owner",
            idOf(owner),
            "declarer",
            idOf(member.getDeclaringClass()),
            "kind",
            kind,
            "role",
            role.name().toLowerCase(Locale.ROOT),
            "name",
            member instanceof Constructor ? "<init>" : member.getName(),
            "descriptor",
            descriptor,
            "variables",
            variables(code == null ? new TypeVariable<?>[0] : code.getTypeParameters()),
            "parameters",
            types(generic.length == erased.length ? generic : erased),
            "parameter_names",
            parameterNames(member, descriptor),
            "erased_parameters",
            types(erased),
            "result",
            result == void.class ? null : type(result),
            "erased_result",
            result == void.class ? null : type(Universe.resultOf(member)),
            "is_public",
            Modifier.isPublic(member.getModifiers()),
            "is_deprecated",
            ((AnnotatedElement) member).isAnnotationPresent(Deprecated.class)
                || owner.isAnnotationPresent(Deprecated.class),
            "is_overloaded",
            code != null && (code.isVarArgs() || !rivals(owner, code, true).isEmpty()),
            "takes_any_number",
            code != null && code.isVarArgs() && rivals(owner, code, false).isEmpty(),
            "throws",
            code != null && Access.throwsChecked(code)));
    return true;
  }

  /** The names that the source gave, or none if the class was compiled without them. */
  private List<String> parameterNames(Member member, String descriptor) {
    ClassNode node = own.get(org.objectweb.asm.Type.getInternalName(member.getDeclaringClass()));
    String name = member instanceof Constructor ? "<init>" : member.getName();
    List<String> names = new ArrayList<>();
    for (MethodNode method : node == null ? new ArrayList<MethodNode>() : node.methods) {
      if (method.name.equals(name) && method.desc.equals(descriptor)) {
        Map<Integer, String> slots = new HashMap<>();
        if (method.localVariables != null) {
          method.localVariables.forEach(local -> slots.putIfAbsent(local.index, local.name));
        }
        int slot = Modifier.isStatic(member.getModifiers()) ? 0 : 1;
        for (org.objectweb.asm.Type type : org.objectweb.asm.Type.getArgumentTypes(descriptor)) {
          names.add(slots.get(slot));
          slot += type.getSize();
        }
      }
    }
    return names.contains(null) ? Collections.emptyList() : names;
  }

  /** The overloads that javac might choose instead. */
  private List<Executable> rivals(Class<?> owner, Executable code, boolean ofSameArity) {
    List<Executable> rivals = new ArrayList<>();
    if (code instanceof Constructor) {
      rivals.addAll(Arrays.asList(owner.getDeclaredConstructors()));
    } else {
      Access.lineage(owner).forEach(it -> rivals.addAll(Arrays.asList(it.getDeclaredMethods())));
    }
    rivals.removeIf(
        it ->
            !it.getName().equals(code.getName())
                || !access.canUse(it)
                || ofSameArity && it.getParameterCount() != code.getParameterCount()
                || Arrays.equals(it.getParameterTypes(), code.getParameterTypes()));
    return rivals;
  }

  private List<Object> variables(TypeVariable<?>[] variables) {
    List<Object> described = new ArrayList<>();
    for (TypeVariable<?> variable : variables) {
      described.add(Json.object("name", nameOf(variable), "bounds", types(variable.getBounds())));
    }
    return described;
  }

  /** Appends a prime to a method's type variable, which may shadow one of its class. */
  private static String nameOf(TypeVariable<?> variable) {
    return variable.getName() + (variable.getGenericDeclaration() instanceof Class ? "" : "'");
  }

  private List<Object> types(Type[] types) {
    List<Object> described = new ArrayList<>();
    for (Type type : types) {
      described.add(type(type));
    }
    return described;
  }

  private Object type(Type type) {
    if (type instanceof ParameterizedType) {
      ParameterizedType generic = (ParameterizedType) type;
      int id = idOf((Class<?>) generic.getRawType());
      return Json.object("class", Arrays.asList(id, types(generic.getActualTypeArguments())));
    } else if (type instanceof TypeVariable) {
      return Json.object("variable", nameOf((TypeVariable<?>) type));
    } else if (type instanceof GenericArrayType) {
      return Json.object("array", type(((GenericArrayType) type).getGenericComponentType()));
    } else if (type instanceof WildcardType) {
      WildcardType wildcard = (WildcardType) type;
      return wildcard.getLowerBounds().length > 0
          ? Json.object("super", type(wildcard.getLowerBounds()[0]))
          : Json.object("extends", type(wildcard.getUpperBounds()[0]));
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isArray()) {
      return Json.object("array", type(plain.getComponentType()));
    }
    return plain.isPrimitive()
        ? Json.object("primitive", plain.getName())
        : Json.object("class", Arrays.asList(idOf(plain), Collections.emptyList()));
  }
}
