package greenrot.worker.describe;

import greenrot.worker.weave.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** The public methods through which a library's users reach the class under test. */
final class EntryPoints {
  private static final int MOST_CLASSES = 3;
  private static final int MOST_IN_CLASS = 24;

  private EntryPoints() {}

  /** Returns the entry points of the few classes with the most and shortest call paths. */
  static List<Executable> find(
      CallGraph graph, Target target, Function<String, Class<?>> nameable) {
    Map<String, List<MethodNode>> ways = new TreeMap<>();
    Map<String, Double> scores = new TreeMap<>();
    graph
        .leadingTo(target.woven.keySet())
        .forEach(
            (site, distance) -> {
              int access = site.method.access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC);
              if (access == Opcodes.ACC_PUBLIC
                  && !target.woven.containsKey(site.owner.name)
                  && !Target.isInternal(site.owner)) {
                ways.computeIfAbsent(site.owner.name, key -> new ArrayList<>()).add(site.method);
                scores.merge(site.owner.name, 1.0 / distance, Double::sum);
              }
            });
    List<String> best = new ArrayList<>(ways.keySet());
    best.sort(Comparator.comparing(name -> -scores.get(name)));
    List<Executable> found = new ArrayList<>();
    int classes = 0;
    for (String name : best) {
      Class<?> type = classes < MOST_CLASSES ? nameable.apply(name) : null;
      if (type != null) {
        classes++;
        ways.get(name).stream().limit(MOST_IN_CLASS).forEach(it -> addMember(type, it, found));
      }
    }
    return found;
  }

  private static void addMember(Class<?> type, MethodNode node, List<Executable> found) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(node.name)
          && Type.getMethodDescriptor(method).equals(node.desc)) {
        found.add(method);
      }
    }
    boolean canBeMade =
        node.name.equals("<init>") && (type.getModifiers() & Opcodes.ACC_ABSTRACT) == 0;
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (canBeMade && Type.getConstructorDescriptor(constructor).equals(node.desc)) {
        found.add(constructor);
      }
    }
  }
}
