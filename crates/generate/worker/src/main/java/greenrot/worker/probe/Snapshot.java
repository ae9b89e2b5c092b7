package greenrot.worker.probe;

import greenrot.worker.load.SubjectLoader;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A copy of the state reachable from an object, which can be restored in place. */
public final class Snapshot {
  private static final int MOST_OBJECTS = 20_000;

  /** The JDK's plain containers. Its other objects are shared with the JVM, and left alone. */
  private static final Pattern CONTAINERS =
      Pattern.compile(
          "java\\.util\\.(?!Locale|Timer|TimeZone|Currency|.*ResourceBundle|ServiceLoader)[\\w$]+"
              + "|java\\.util\\.concurrent\\.(atomic\\.|Concurrent|CopyOnWrite|\\w+Blocking).*"
              + "|java\\.text\\.\\w+|java\\.lang\\.StringBu\\w+|java\\.nio\\.\\w*Buffer"
              + "|java\\.io\\.(String|CharArray|ByteArray|Buffered|Pushback)\\w+");

  private static final ClassValue<Field[]> FIELDS =
      new ClassValue<Field[]>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
          return fieldsOf(type);
        }
      };

  private final List<Object> objects = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /** For each object, a copy of the array or the values of its fields. */
  private final List<Object> contents = new ArrayList<>();

  private final List<ThreadLocal<?>> threadLocals = new ArrayList<>();

  /** Objects to skip, because another snapshot already holds them. */
  private final Set<Object> kept;

  public Snapshot(Object root) {
    this(root, Collections.emptySet());
  }

  private Snapshot(Object root, Set<Object> kept) {
    this.kept = kept;
    add(root);
    for (int next = 0; next < objects.size(); next++) {
      Object content = contentOf(objects.get(next));
      contents.add(content);
      if (content instanceof Object[]) {
        for (Object child : (Object[]) content) {
          add(child);
        }
      }
    }
  }

  /** Takes a snapshot of `root` that leaves out the objects which this one holds. */
  public Snapshot beyond(Object root) {
    return new Snapshot(root, seen);
  }

  private void add(Object object) {
    if (object instanceof ThreadLocal) {
      threadLocals.add((ThreadLocal<?>) object);
    } else if (object != null
        && objects.size() < MOST_OBJECTS
        && (object.getClass().isArray() || FIELDS.get(object.getClass()).length > 0)
        && !kept.contains(object)
        && seen.add(object)) {
      objects.add(object);
    }
  }

  public static boolean hasChangeableField(Object object) {
    return Stream.of(FIELDS.get(object.getClass()))
        .anyMatch(it -> !Modifier.isFinal(it.getModifiers()));
  }

  private static Field[] fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (; type != null; type = type.getSuperclass()) {
      String name = type.getName();
      if (!SubjectLoader.isUsers(type)
          && !CONTAINERS.matcher(name).matches()
          && !name.equals("java.lang.AbstractStringBuilder")) {
        continue;
      }
      try {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && !isCachedView(field)) {
            field.setAccessible(true);
            fields.add(field);
          }
        }
      } catch (RuntimeException | LinkageError unreadable) {
        continue;
      }
    }
    return fields.toArray(new Field[0]);
  }

  /** The JDK's maps cache views such as `keySet` on first use, which is not a real change. */
  private static boolean isCachedView(Field field) {
    return !SubjectLoader.isUsers(field.getDeclaringClass())
        && Arrays.asList("entrySet", "keySet", "values").contains(field.getName())
        && !Modifier.isFinal(field.getModifiers());
  }

  private static Object contentOf(Object object) {
    Class<?> type = object.getClass();
    if (type.isArray()) {
      int length = Array.getLength(object);
      Object copy = Array.newInstance(type.getComponentType(), length);
      System.arraycopy(object, 0, copy, 0, length);
      return copy;
    }
    Field[] fields = FIELDS.get(type);
    Object[] values = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      values[i] = read(fields[i], object);
    }
    return values;
  }

  static Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException error) {
      throw new IllegalStateException(error);
    }
  }

  private static boolean holds(Field field, Object object, Object value) {
    if (Modifier.isFinal(field.getModifiers())) {
      return true;
    }
    Object current = read(field, object);
    return current == value || field.getType().isPrimitive() && current.equals(value);
  }

  /** Sets the field if it differs, and says whether it did. */
  static boolean putBack(Field field, Object object, Object value) {
    if (holds(field, object, value)) {
      return false;
    }
    try {
      field.set(object, value);
    } catch (IllegalAccessException error) {
      throw new IllegalStateException(error);
    }
    return true;
  }

  /** Undoes every change since the snapshot, and says whether there was one. */
  public boolean restore() {
    boolean changed = false;
    for (int i = 0; i < objects.size(); i++) {
      Object object = objects.get(i);
      Object content = contents.get(i);
      if (!object.getClass().isArray()) {
        Field[] fields = FIELDS.get(object.getClass());
        for (int f = 0; f < fields.length; f++) {
          changed |= putBack(fields[f], object, ((Object[]) content)[f]);
        }
      } else if (!sameElements(object, content)) {
        System.arraycopy(content, 0, object, 0, Array.getLength(object));
        changed = true;
      }
    }
    return changed;
  }

  /** Whether anything has changed since the snapshot. */
  public boolean isStale() {
    for (int i = 0; i < objects.size(); i++) {
      Object object = objects.get(i);
      Object content = contents.get(i);
      if (object.getClass().isArray()) {
        if (!sameElements(object, content)) {
          return true;
        }
        continue;
      }
      Field[] fields = FIELDS.get(object.getClass());
      for (int f = 0; f < fields.length; f++) {
        if (!holds(fields[f], object, ((Object[]) content)[f])) {
          return true;
        }
      }
    }
    return false;
  }

  /** Empties the thread-local variables that were reached, and says whether there are any. */
  boolean clearThreadLocals() {
    threadLocals.forEach(ThreadLocal::remove);
    return !threadLocals.isEmpty();
  }

  private static boolean sameElements(Object array, Object copy) {
    if (!(array instanceof Object[])) {
      return Objects.deepEquals(array, copy);
    }
    Object[] now = (Object[]) array;
    for (int i = 0; i < now.length; i++) {
      if (now[i] != ((Object[]) copy)[i]) {
        return false;
      }
    }
    return true;
  }
}
