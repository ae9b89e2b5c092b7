package greenrot.worker.probe;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.objectweb.asm.Type;

/** The `special-value` goals of one method: returning normally for inputs such as null or 0. */
public final class SpecialValues {
  private final List<List<Predicate<Object>>> byParameter = new ArrayList<>();
  private final int first;

  public SpecialValues(Probes probes, Probes.Routine routine) {
    first = probes.all.size();
    for (Type type : Type.getArgumentTypes(routine.descriptor)) {
      List<Predicate<Object>> kinds = kindsOf(type);
      kinds.forEach(
          it -> probes.add(routine, "special-value", Collections.singleton(routine.entry)));
      byParameter.add(kinds);
    }
  }

  private static List<Predicate<Object>> kindsOf(Type type) {
    List<Predicate<Object>> kinds = new ArrayList<>();
    if (type.getSort() >= Type.ARRAY) {
      kinds.add(Objects::isNull);
    }
    for (Object value : valuesOf(Outputs.unboxed(type).getClassName())) {
      kinds.add(value::equals);
    }
    if (type.getSort() == Type.ARRAY) {
      kinds.add(it -> it != null && Array.getLength(it) == 0);
    } else if (type.getClassName().matches("java\\.util\\.(Collection|List|Set|Map)")) {
      kinds.add(SpecialValues::isEmptyContainer);
    }
    return kinds;
  }

  private static Object[] valuesOf(String type) {
    switch (type) {
      case "char":
        return new Object[] {'\0', Character.MAX_VALUE};
      case "byte":
        return new Object[] {(byte) 0, Byte.MIN_VALUE, Byte.MAX_VALUE};
      case "short":
        return new Object[] {(short) 0, Short.MIN_VALUE, Short.MAX_VALUE};
      case "int":
        return new Object[] {0, Integer.MIN_VALUE, Integer.MAX_VALUE};
      case "long":
        return new Object[] {0L, Long.MIN_VALUE, Long.MAX_VALUE};
      case "float":
        return new Object[] {-0f, Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};
      case "double":
      case "java.lang.Number":
        return new Object[] {-0d, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
      case "java.lang.String":
      case "java.lang.CharSequence":
        return new Object[] {""};
      default:
        return new Object[0];
    }
  }

  private static boolean isEmptyContainer(Object value) {
    return Gradients.isPlain(value)
        && (value instanceof Map
            ? ((Map<?, ?>) value).isEmpty()
            : ((Collection<?>) value).isEmpty());
  }

  /** The goals that a call with these inputs would meet. The first input may be a receiver. */
  public List<Integer> goalsOf(Object[] inputs) {
    List<Integer> goals = new ArrayList<>(0);
    int id = first;
    int at = inputs.length - byParameter.size();
    // There may be too few inputs, if an overload of the same name was entered first.
    for (List<Predicate<Object>> kinds : at < 0 ? byParameter.subList(0, 0) : byParameter) {
      for (Predicate<Object> kind : kinds) {
        if (kind.test(inputs[at])) {
          goals.add(id);
        }
        id++;
      }
      at++;
    }
    return goals;
  }
}
