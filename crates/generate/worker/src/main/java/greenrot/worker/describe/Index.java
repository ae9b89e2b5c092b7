package greenrot.worker.describe;

import greenrot.worker.load.ClassPath;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Indexes the subtypes and factories of each type on the classpath, without loading classes. */
public final class Index {
  private final Map<String, List<String>> children = new HashMap<>();
  private final Map<String, Set<String>> makers = new HashMap<>();

  Index(ClassPath path) {
    for (Map.Entry<String, File> each : path.classes().entrySet()) {
      try {
        add(each.getKey(), new ClassReader(path.bytes(each.getValue(), each.getKey())));
      } catch (RuntimeException unreadable) {
        // Skip a damaged class in some jar. It just is not used as an input.
        continue;
      }
    }
  }

  private void add(String name, ClassReader reader) {
    List<String> parents = new ArrayList<>(Arrays.asList(reader.getInterfaces()));
    parents.add(reader.getSuperName());
    parents.forEach(parent -> children.computeIfAbsent(parent, key -> new ArrayList<>()).add(name));
    ClassVisitor visitor =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String signature, String[] thrown) {
            gives(access, Type.getReturnType(descriptor));
            return null;
          }

          @Override
          public org.objectweb.asm.FieldVisitor visitField(
              int access, String field, String descriptor, String signature, Object value) {
            if ((access & Opcodes.ACC_STATIC) != 0) {
              gives(access, Type.getType(descriptor));
            }
            return null;
          }

          private void gives(int access, Type type) {
            if (type.getSort() == Type.OBJECT
                && (access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)) == 0
                && !type.getInternalName().startsWith("java/")) {
              makers.computeIfAbsent(type.getInternalName(), key -> new TreeSet<>()).add(name);
            }
          }
        };
    reader.accept(visitor, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
  }

  /** The direct and indirect subtypes of a class. */
  Set<String> subtypesOf(String name) {
    Set<String> found = new TreeSet<>();
    Deque<String> open = new ArrayDeque<>(Collections.singleton(name));
    while (!open.isEmpty()) {
      for (String child : children.getOrDefault(open.pop(), Collections.emptyList())) {
        if (found.add(child)) {
          open.add(child);
        }
      }
    }
    return found;
  }

  /** The classes with a method or a constant of this type: factories and builders. */
  Set<String> makersOf(String name) {
    return makers.getOrDefault(name, Collections.emptySet());
  }
}
