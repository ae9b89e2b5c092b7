package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.describe.Universe;
import greenrot.worker.guard.Guard;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Snapshot;
import greenrot.worker.wire.Json;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Notes what a test could assert: each result as it comes, and the state of objects at the end. */
final class Observer {
  private static final int LONGEST_TEXT = 300;
  private static final int LONGEST_ARRAY = 24;
  private static final int MOST_GETTERS = 12;
  /** The classes of the JDK whose text is their value, in every release. */
  private static final Pattern PRINTS_ITS_VALUE =
      Pattern.compile(
          "java\\.(lang\\.StringBu\\w+|io\\.(String|CharArray)Writer|math\\.Big\\w+|net\\.UR[IL]"
              + "|time\\.\\w+|util\\.(UUID|Locale|BitSet|Currency|regex\\.Pattern)"
              + "|util\\.concurrent\\.atomic\\.Atomic(Integer|Long|Boolean)(Array)?)");

  private static final Pattern IDENTITY = Pattern.compile("@[0-9a-f]{1,8}\\b|\\$Lambda");
  private static final Object FAILED = new Object();

  private final List<Object> notes = new ArrayList<>();
  private final Execution execution;
  private final Access access;
  private int variable;
  private boolean atEnd;
  private boolean getterThrows;

  Observer(Execution execution, Access access) {
    this.execution = execution;
    this.access = access;
  }

  void afterStatement() {
    variable = execution.at;
    Member member = execution.members[variable];
    if (!(member instanceof Method) || !isUnderTest(member)) {
      return;
    }
    Object value = execution.values[variable];
    Class<?> type = execution.declared[variable];
    if (isSimple(value) || value.getClass().isArray()) {
      if (!note("", value, type)) {
        add("", type, "some");
      }
      return;
    }
    for (int earlier = 0; earlier < variable; earlier++) {
      if (execution.values[earlier] == value) {
        add("", type, Json.object("same", earlier));
        return;
      }
    }
    add("", type, "some");
  }

  private boolean isUnderTest(Member member) {
    return execution.routine != null
        || SubjectLoader.isUsers(member.getDeclaringClass())
        || !Modifier.isStatic(member.getModifiers());
  }

  List<Object> finish() {
    atEnd = true;
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (variable = 0; variable < execution.at; variable++) {
      Object value = execution.values[variable];
      Member member = execution.members[variable];
      if (isSimple(value) || !seen.add(value)) {
        continue;
      } else if (!value.getClass().isArray()) {
        state("", value, execution.declared[variable], !(member instanceof Field));
      } else if (member == null || execution.involved[variable]) {
        note("", value, execution.declared[variable]);
      }
    }
    return notes;
  }

  /** The exception's message, if the user's own code chose all of it. */
  String message() {
    Throwable thrown = execution.thrown;
    StackTraceElement[] frames = thrown.getStackTrace();
    if (!execution.isExplicit
        || thrown.getCause() != null
        || frames.length > 0 && frames[0].getClassName().matches("(java|javax|sun|jdk)\\..*")) {
      return null;
    }
    Object message = quietly(thrown, thrown::getMessage);
    return message instanceof String && isAssertable((String) message) ? (String) message : null;
  }

  private void state(String path, Object value, Class<?> type, boolean withGetters) {
    int before = notes.size();
    if (withGetters && SubjectLoader.isUsers(type)) {
      getters(value, type);
    }
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      Object size =
          quietly(
              value,
              () -> value instanceof Map ? ((Map<?, ?>) value).size() : ((Collection<?>) value).size());
      if (notes.size() == before && size != FAILED) {
        note(path + ".size()", size, int.class);
      }
      if (Integer.valueOf(0).equals(size)) {
        return;
      }
    } else if (type == java.util.Date.class) {
      note(path + ".getTime()", ((java.util.Date) value).getTime(), long.class);
    } else if (type == ByteArrayOutputStream.class) {
      note(path + ".toByteArray()", ((ByteArrayOutputStream) value).toByteArray(), byte[].class);
    }
    if (Boolean.TRUE.equals(quietly(value, () -> printsItsValue(value, 0)))) {
      note(path + ".toString()", quietly(value, value::toString), String.class);
    }
  }

  private void getters(Object value, Class<?> type) {
    int limit = notes.size() + MOST_GETTERS;
    List<Member> members = new ArrayList<>(Arrays.asList(type.getFields()));
    members.sort(Comparator.comparing(Member::getName));
    members.addAll(access.methodsOf(type));
    for (Member member : members) {
      if (notes.size() >= limit || !isGetter(member)) {
        continue;
      }
      ((AccessibleObject) member).setAccessible(true);
      boolean isField = member instanceof Field;
      getterThrows = !isField && ((Method) member).getExceptionTypes().length > 0;
      Object result =
          quietly(
              value, () -> isField ? ((Field) member).get(value) : ((Method) member).invoke(value));
      Class<?> resultType = Universe.resultOf(member);
      String path = "." + member.getName() + (isField ? "" : "()");
      if (result != FAILED
          && result != value
          && !note(path, result, resultType)
          && !isSimple(result)
          && access.canName(resultType)) {
        state(path, result, resultType, false);
      }
      getterThrows = false;
    }
  }

  private static boolean isGetter(Member member) {
    if (Modifier.isStatic(member.getModifiers())
        || !SubjectLoader.isUsers(member.getDeclaringClass())) {
      return false;
    }
    return member instanceof Field
        || ((Method) member).getParameterCount() == 0
            && ((Method) member).getReturnType() != void.class
            && !member.getName().matches("hashCode|toString|clone");
  }

  /** The result of a call that succeeds and changes nothing; else FAILED, with its change undone. */
  private static Object quietly(Object on, java.util.concurrent.Callable<Object> call) {
    Snapshot snapshot = new Snapshot(on);
    Object result;
    Fuel.fill();
    try {
      result = call.call();
    } catch (Exception | Error failed) {
      result = FAILED;
    }
    Fuel.fill();
    return snapshot.restore() | Guard.takeDenied() != null ? FAILED : result;
  }

  private static boolean printsItsValue(Object value, int depth) throws NoSuchMethodException {
    if (isSimple(value) || PRINTS_ITS_VALUE.matcher(value.getClass().getName()).matches()) {
      return true;
    }
    Class<?> printer = value.getClass().getMethod("toString").getDeclaringClass();
    Collection<?> parts;
    if (SubjectLoader.isUsers(printer) || printer == Object.class || depth > 3) {
      return SubjectLoader.isUsers(printer);
    } else if (value instanceof Map.Entry) {
      parts = Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
    } else if (value instanceof Optional) {
      parts = Collections.singleton(((Optional<?>) value).orElse(null));
    } else if (value instanceof Map || value instanceof Collection) {
      parts = value instanceof Map ? ((Map<?, ?>) value).entrySet() : (Collection<?>) value;
      // The sets and maps of `Set.of` and `Map.of` change their order with each JVM.
      if (parts.size() > LONGEST_ARRAY
          || parts.size() > 1 && value.getClass().getName().matches(".*Immutable.*(Set|Map).*")) {
        return false;
      }
    } else {
      return false;
    }
    for (Object part : parts) {
      if (!printsItsValue(part, depth + 1)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isSimple(Object value) {
    return value == null
        || value instanceof String
        || value instanceof Enum
        || value instanceof Class
        || primitive(value) != null;
  }

  private static boolean isAssertable(String text) {
    return text.length() <= LONGEST_TEXT
        && Json.isWellFormed(text)
        && !IDENTITY.matcher(text).find()
        && Stream.of("user.dir", "user.home", "java.io.tmpdir", "java.home")
            .map(System::getProperty)
            .noneMatch(folder -> folder != null && folder.length() > 1 && text.contains(folder));
  }

  private boolean note(String path, Object value, Class<?> type) {
    Object expected = value == FAILED ? null : expected(value, type);
    if (expected != null) {
      add(path, type, expected);
    }
    return expected != null;
  }

  private void add(String path, Class<?> type, Object expected) {
    notes.add(
        Json.object(
            "variable", variable,
            "at_end", atEnd,
            "path", path,
            "is_primitive", type.isPrimitive(),
            "throws", getterThrows,
            "expected", expected));
  }

  /** The value as a test would write it, or null if it cannot. */
  private Object expected(Object value, Class<?> type) {
    if (value == null) {
      return "null";
    } else if (value instanceof String) {
      return isAssertable((String) value) ? Json.object("text", value) : null;
    } else if (value instanceof Enum) {
      Class<?> owner = ((Enum<?>) value).getDeclaringClass();
      List<String> parts = Arrays.asList(owner.getName(), ((Enum<?>) value).name());
      return access.canName(owner) ? Json.object("constant", parts) : null;
    } else if (value instanceof Class) {
      Class<?> named = (Class<?>) value;
      boolean isPlain = !named.isArray() && !named.isPrimitive() && access.canName(named);
      return isPlain ? Json.object("constant", Arrays.asList(named.getName(), "class")) : null;
    } else if (!type.isArray()) {
      return primitive(value);
    }
    Class<?> element = type.getComponentType();
    if (Array.getLength(value) > LONGEST_ARRAY || !element.isPrimitive() && element != String.class) {
      return Json.object("length", Array.getLength(value));
    }
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < Array.getLength(value); i++) {
      elements.add(expected(Array.get(value, i), element));
    }
    return elements.contains(null)
        ? null
        : Json.object("array", Arrays.asList(element.getSimpleName(), elements));
  }

  private static Object primitive(Object value) {
    String kind;
    long bits;
    if (value instanceof Boolean) {
      kind = "boolean";
      bits = (Boolean) value ? 1 : 0;
    } else if (value instanceof Character) {
      kind = "char";
      bits = (Character) value;
    } else if (value instanceof Double || value instanceof Float) {
      kind = value instanceof Double ? "double" : "float";
      bits = Double.doubleToLongBits(((Number) value).doubleValue());
    } else if (value instanceof Number && value.getClass().getName().startsWith("java.lang.")) {
      kind = value instanceof Integer ? "int" : value.getClass().getSimpleName();
      bits = ((Number) value).longValue();
    } else {
      return null;
    }
    return Json.object("number", Arrays.asList(kind.toLowerCase(Locale.ROOT), bits));
  }
}
