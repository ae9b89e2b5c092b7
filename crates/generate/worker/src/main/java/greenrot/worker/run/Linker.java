package greenrot.worker.run;

import greenrot.worker.load.SubjectLoader;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Type;

/** The classes and members that tests name by number, looked up in one loader on first use. */
public final class Linker {
  private static final Class<?>[] PRIMITIVES = {
    boolean.class, char.class, byte.class, short.class, int.class, long.class, float.class,
    double.class
  };

  private final List<String> classNames;
  /** Three strings for each member: its class, its name and its descriptor. */
  private final List<String> memberNames;

  private ClassLoader loader;
  private Class<?>[] classes;
  private Member[] members;

  public Linker(List<String> classNames, List<String> memberNames) {
    this.classNames = classNames;
    this.memberNames = memberNames;
  }

  void use(ClassLoader fresh) {
    loader = fresh;
    classes = new Class<?>[classNames.size()];
    members = new Member[memberNames.size() / 3];
  }

  /** Reads an erased type: its array dimensions, then a class id (negative for a primitive). */
  Class<?> type(ByteBuffer in) throws ClassNotFoundException {
    int dimensions = in.get();
    int id = in.getInt();
    if (id >= 0 && classes[id] == null) {
      classes[id] = Class.forName(classNames.get(id), false, loader);
    }
    Class<?> type = id < 0 ? PRIMITIVES[-id - 1] : classes[id];
    for (; dimensions > 0; dimensions--) {
      type = Array.newInstance(type, 0).getClass();
    }
    return type;
  }

  Member member(int id) throws ReflectiveOperationException {
    if (members[id] == null) {
      Class<?> owner = Class.forName(memberNames.get(3 * id), false, loader);
      Member found = find(owner, memberNames.get(3 * id + 1), memberNames.get(3 * id + 2));
      if (SubjectLoader.isUsers(found.getDeclaringClass())) {
        ((AccessibleObject) found).setAccessible(true);
      }
      members[id] = found;
    }
    return members[id];
  }

  private static Member find(Class<?> owner, String name, String descriptor)
      throws ReflectiveOperationException {
    if (descriptor.isEmpty()) {
      return owner.getDeclaredField(name);
    }
    for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
      if (name.equals("<init>") && Type.getConstructorDescriptor(constructor).equals(descriptor)) {
        return constructor;
      }
    }
    // An earlier version of the class may have inherited what this one overrides.
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Method[] methods : Arrays.asList(type.getDeclaredMethods(), type.getMethods())) {
        for (Method method : methods) {
          if (method.getName().equals(name)
              && Type.getMethodDescriptor(method).equals(descriptor)) {
            return method;
          }
        }
      }
    }
    throw new NoSuchMethodException(name);
  }
}
