package greenrot.worker.probe;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/** The `output` goals of one method: the classes of value that it can return. */
public final class Outputs {
  private final Type type;

  /** For an object, the names and types of its pure getters of booleans and numbers. */
  private final Map<String, Type> getters;

  private int first;

  public Outputs(Type type, Map<String, Type> getters) {
    this.type = type;
    this.getters = getters;
  }

  /** Returns the primitive that a wrapper type wraps, and any other type unchanged. */
  static Type unboxed(Type type) {
    List<String> boxes =
        Arrays.asList(
            "Boolean", "Character", "Byte", "Short", "Integer", "Long", "Float", "Double");
    int index = boxes.indexOf(type.getClassName().replace("java.lang.", ""));
    return index < 0 ? type : Type.getType("ZCBSIJFD".substring(index, index + 1));
  }

  private static boolean isSequence(Type type) {
    return type.getSort() == Type.ARRAY || type.getClassName().equals("java.lang.String");
  }

  private static int classesOf(Type primitive) {
    return primitive.getSort() == Type.BOOLEAN ? 2 : 3;
  }

  public void register(Probes probes, Probes.Routine routine) {
    int count = type.getSort() >= Type.ARRAY ? 1 : 0;
    if (unboxed(type).getSort() < Type.ARRAY) {
      count += classesOf(unboxed(type));
    } else if (isSequence(type)) {
      count += 2;
    } else {
      count += Math.max(1, getters.values().stream().mapToInt(Outputs::classesOf).sum());
    }
    first = probes.all.size();
    for (int i = 0; i < count; i++) {
      probes.add(routine, "output", Collections.singleton(routine.entry));
    }
  }

  public void record(Object value) {
    int id = first;
    if (type.getSort() >= Type.ARRAY) {
      Trace.record(id++, value == null ? 0 : 1);
    }
    if (value == null) {
      return;
    }
    if (unboxed(type).getSort() < Type.ARRAY) {
      primitive(value, id);
    } else if (isSequence(type)) {
      int length = value instanceof String ? ((String) value).length() : Array.getLength(value);
      Trace.record(id, length);
      Trace.record(id + 1, length > 0 ? 0 : 1);
    } else if (getters.isEmpty()) {
      Trace.record(id, 0);
    }
    for (Map.Entry<String, Type> getter : getters.entrySet()) {
      primitive(get(value, getter.getKey()), id);
      id += classesOf(getter.getValue());
    }
  }

  /** The getter's result, or null if it fails. */
  private static Object get(Object value, String name) {
    try {
      Method getter = value.getClass().getMethod(name);
      getter.setAccessible(true);
      return getter.invoke(value);
    } catch (ReflectiveOperationException | RuntimeException failed) {
      return null;
    }
  }

  private static void primitive(Object value, int id) {
    if (value instanceof Boolean) {
      Trace.record(id, (Boolean) value ? 0 : 1);
      Trace.record(id + 1, (Boolean) value ? 1 : 0);
    } else if (value instanceof Character) {
      char c = (Character) value;
      Trace.record(id, Character.isLetter(c) ? 0 : Math.abs(c - 'a'));
      Trace.record(id + 1, Character.isDigit(c) ? 0 : Math.abs(c - '0'));
      Trace.record(id + 2, Character.isLetterOrDigit(c) ? 1 : 0);
    } else if (value != null && !Double.isNaN(((Number) value).doubleValue())) {
      double number = ((Number) value).doubleValue();
      Trace.record(id, Trace.distance(number, 2));
      Trace.record(id + 1, Trace.distance(number, 0));
      Trace.record(id + 2, Trace.distance(number, 4));
    }
  }
}
