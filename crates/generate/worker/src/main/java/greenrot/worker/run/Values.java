package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.guard.Host;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.run.Note.Expected;
import greenrot.worker.wire.Json;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides which values a test can assert, and in what form. */
final class Values {
  static final Expected SOME = new Expected("some", (it, all) -> it != null);

  private static final int LONGEST_TEXT = 600;
  private static final int LONGEST_ARRAY = 24;
  private static final int LONGEST_LIST = 8;

  /** The JDK classes whose `toString()` shows their value, the same way in every release. */
  private static final Pattern PRINTS_ITS_VALUE =
      Pattern.compile(
          "java\\.(lang\\.StringBu\\w+|io\\.(String|CharArray)Writer|math\\.Big\\w+|net\\.UR[IL]"
              + "|time\\.\\w+|util\\.(UUID|Locale|BitSet|Currency|regex\\.Pattern)"
              + "|util\\.concurrent\\.atomic\\.Atomic(Integer|Long|Boolean)(Array)?)");

  private static final Pattern IDENTITY = Pattern.compile("@[0-9a-f]{1,8}\\b|\\$Lambda");

  private Values() {}

  static boolean printsItsValue(Object value, int depth) throws NoSuchMethodException {
    if (isSimple(value) || PRINTS_ITS_VALUE.matcher(value.getClass().getName()).matches()) {
      return true;
    }
    Class<?> printer = value.getClass().getMethod("toString").getDeclaringClass();
    Collection<?> parts;
    if (SubjectLoader.isUsers(printer) || printer == Object.class || depth > 3) {
      return SubjectLoader.isUsers(printer);
    } else if (value instanceof Map.Entry) {
      parts =
          Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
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

  static boolean isSimple(Object value) {
    return value == null
        || value instanceof String
        || value instanceof Enum
        || value instanceof Class
        || primitive(value) != null;
  }

  static boolean isAssertable(String text) {
    return text.length() <= LONGEST_TEXT
        && Json.isWellFormed(text)
        && !IDENTITY.matcher(text).find()
        && !Host.showsIn(text);
  }

  /** Expects the first of the `count` variables that holds this very object, or returns null. */
  static Expected same(Object value, Object[] variables, int count) {
    for (int i = 0; i < count; i++) {
      if (variables[i] == value) {
        int variable = i;
        return new Expected(Json.object("same", i), (it, all) -> it == all[variable]);
      }
    }
    return null;
  }

  /** Expects a simple value or one of the variables, or returns null if the value is neither. */
  static Expected nameable(Object value, Object[] variables, Access access) {
    return isSimple(value)
        ? expected(value, Object.class, access)
        : same(value, variables, variables.length);
  }

  /** Expects a short list of simple values and variables, or returns null. */
  static Expected items(Object[] items, Object[] variables, Access access) {
    List<Expected> each = new ArrayList<>();
    List<Object> described = new ArrayList<>();
    for (Object item : items) {
      // `Arrays.asList` would take a lone null or array for the whole list.
      boolean isListable = item != null && !item.getClass().isArray();
      Expected expected = isListable ? nameable(item, variables, access) : null;
      if (expected == null || items.length > LONGEST_LIST) {
        return null;
      }
      each.add(expected);
      described.add(expected.described);
    }
    return new Expected(
        Json.object("items", described),
        (it, all) -> areAccepted(((List<?>) it).toArray(), each, all));
  }

  /** Whether each value is as expected. A null stands for any value. */
  static boolean areAccepted(Object[] values, List<Expected> each, Object[] variables) {
    boolean are = values.length == each.size();
    for (int i = 0; are && i < values.length; i++) {
      are = each.get(i) == null || each.get(i).check.accepts(values[i], variables);
    }
    return are;
  }

  /** Expects this value, or returns null if a test cannot write it. */
  static Expected expected(Object value, Class<?> type, Access access) {
    Object described = written(value, type, access);
    if (described == null) {
      return null;
    } else if (isSimple(value)) {
      return new Expected(described, (it, all) -> Objects.equals(value, it));
    }
    int length = Array.getLength(value);
    if (((Map<?, ?>) described).containsKey("length")) {
      return new Expected(described, (it, all) -> Array.getLength(it) == length);
    }
    Object copy = Array.newInstance(type.getComponentType(), length);
    System.arraycopy(value, 0, copy, 0, length);
    return new Expected(described, (it, all) -> Objects.deepEquals(copy, it));
  }

  private static Object written(Object value, Class<?> type, Access access) {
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
    if (Array.getLength(value) > LONGEST_ARRAY
        || !element.isPrimitive() && element != String.class) {
      return Json.object("length", Array.getLength(value));
    }
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < Array.getLength(value); i++) {
      elements.add(written(Array.get(value, i), element, access));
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
