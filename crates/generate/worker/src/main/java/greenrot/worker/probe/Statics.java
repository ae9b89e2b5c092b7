package greenrot.worker.probe;

import greenrot.worker.load.SubjectLoader;
import greenrot.worker.wire.Channel;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Restores static state after each test. A field, with everything reachable from it, is saved
 * before its first use, and only the fields that a test used are compared afterwards.
 */
public final class Statics {
  private static final class Slot {
    final String owner;
    final String name;
    boolean used;
    Field field;
    Object value;
    Snapshot snapshot;

    Slot(String owner, String name) {
      this.owner = owner;
      this.name = name;
    }
  }

  private static final Map<String, Integer> IDS = new HashMap<>();
  private static final List<Class<?>> VALUES =
      Arrays.asList(
          String.class,
          Class.class,
          Boolean.class,
          Character.class,
          Integer.class,
          Long.class,
          Double.class);
  private static final List<Slot> USED = new ArrayList<>();
  private static volatile Slot[] slots = new Slot[256];
  private static ClassLoader loader;
  private static int initialising;
  private static Thread traced;
  private static String awaited;
  private static Properties properties;
  private static boolean tangled;
  private static List<Object> changedFields;

  private Statics() {}

  public static synchronized int idOf(String owner, String name) {
    Integer known = IDS.get(owner + "." + name);
    if (known != null) {
      return known;
    }
    int id = IDS.size();
    if (id == slots.length) {
      slots = Arrays.copyOf(slots, id * 2);
    }
    slots[id] = new Slot(owner.replace('/', '.'), name);
    IDS.put(owner + "." + name, id);
    return id;
  }

  public static synchronized void startOver(ClassLoader fresh) {
    loader = fresh;
    tangled = false;
    USED.clear();
    for (int id = 0; id < IDS.size(); id++) {
      slots[id] = new Slot(slots[id].owner, slots[id].name);
    }
  }

  public static void beginInitialiser() {
    if (initialising++ == 0) {
      traced = Trace.owner;
      awaited = Trace.awaited;
      Trace.owner = null;
      Switch.isPaused = true;
      Fuel.suspend();
    }
  }

  public static void endInitialiser() {
    if (initialising > 0 && --initialising == 0) {
      Trace.owner = traced;
      Trace.awaited = awaited;
      Switch.isPaused = false;
      Fuel.resume();
    }
  }

  /** Runs before each read or write of a static field. */
  public static void use(int id) {
    Slot slot = slots[id];
    if (initialising > 0) {
      // A static initialiser's writes are permanent, so they must become part of the saved state.
      if (slot.used) {
        tangled |= putBack(slot);
        slot.used = false;
      }
      slot.snapshot = null;
    } else if (!slot.used) {
      save(slot);
    }
  }

  private static void save(Slot slot) {
    if (slot.snapshot == null) {
      slot.field = slot.field == null ? find(slot) : slot.field;
      slot.value = slot.field == null ? null : Snapshot.read(slot.field, null);
      slot.snapshot = new Snapshot(slot.value);
    }
    synchronized (Statics.class) {
      slot.used = true;
      USED.add(slot);
    }
  }

  private static Field find(Slot slot) {
    try {
      return find(Class.forName(slot.owner, false, loader), slot.name);
    } catch (ClassNotFoundException | NoClassDefFoundError missing) {
      return null;
    }
  }

  private static Field find(Class<?> type, String name) {
    if (type == null || !SubjectLoader.isUsers(type)) {
      return null;
    }
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException inherited) {
      for (Class<?> parent : type.getInterfaces()) {
        Field field = find(parent, name);
        if (field != null) {
          return field;
        }
      }
      return find(type.getSuperclass(), name);
    }
  }

  /** Runs before a call that changes a setting of the whole JVM. */
  public static void useSettings() {
    if (properties == null && initialising == 0) {
      properties = (Properties) System.getProperties().clone();
    }
  }

  private static boolean putBack(Slot slot) {
    return slot.field != null
        && slot.snapshot != null
        && (Snapshot.putBack(slot.field, null, slot.value) | slot.snapshot.restore());
  }

  /** Undoes the test's changes, and says whether there were any. */
  public static synchronized boolean reset() {
    boolean changed = false;
    boolean isShallow = properties == null;
    List<Object> fields = new ArrayList<>(0);
    // Restore in reverse: if two fields share an object, the older snapshot has its first state.
    for (int i = USED.size() - 1; i >= 0; i--) {
      Slot slot = USED.get(i);
      boolean isSaved = slot.field != null && slot.snapshot != null;
      boolean wasSet = isSaved && Snapshot.putBack(slot.field, null, slot.value);
      boolean wasAltered = isSaved && slot.snapshot.restore();
      boolean hasLocals = slot.snapshot != null && slot.snapshot.clearThreadLocals();
      // A written test can clear a ThreadLocal only if a static field holds it directly.
      boolean isLocal = isSaved && slot.value instanceof ThreadLocal;
      if (wasSet || wasAltered || isLocal) {
        fields.add(Arrays.asList(slot.field.getDeclaringClass().getName(), slot.name));
      }
      isShallow &= (!hasLocals || isLocal) && (!wasAltered || holdsOnlyValues(slot.value));
      changed |= wasSet || wasAltered || hasLocals;
      slot.used = false;
    }
    changedFields = isShallow ? fields : null;
    if (changed) {
      // A snapshot taken in mid-test may hold a change that was made through another field.
      USED.forEach(slot -> slot.snapshot = null);
    }
    USED.clear();
    if (properties != null) {
      System.setProperties(properties);
      properties = null;
      World.settle();
      Channel.silenceStandardStreams();
      changed = true;
    }
    tangled |= initialising > 0;
    initialising = 0;
    Switch.isPaused = false;
    return changed;
  }

  /** Whether this is a JDK collection or map that holds only immutable values. */
  private static boolean holdsOnlyValues(Object container) {
    if (!Gradients.isPlain(container)) {
      return false;
    }
    Map<?, ?> map = container instanceof Map ? (Map<?, ?>) container : null;
    List<Object> parts = new ArrayList<>(map == null ? (Collection<?>) container : map.keySet());
    parts.addAll(map == null ? Collections.emptyList() : map.values());
    return parts.stream()
        .allMatch(it -> it == null || it instanceof Enum || VALUES.contains(it.getClass()));
  }

  /**
   * The class and name of each field that the last reset restored. It is null if anything changed
   * beyond the fields' own values and elements.
   */
  public static List<Object> changedFields() {
    return changedFields;
  }

  /** Whether an initialiser failed or saw changed state, so the classes must be reloaded. */
  public static boolean isTangled() {
    return tangled;
  }

  /** Whether the test has run as it would have with the classes already initialised. */
  public static boolean isSound() {
    return !tangled && initialising == 0;
  }
}
