package greenrot.worker.weave;

import greenrot.worker.load.ClassPath;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds, from bytecode, the getters of a type that change nothing. */
final class Getters implements Opcodes {
  private static final int DEEPEST = 4;
  private static final List<String> PURE_IN_JDK =
      Arrays.asList("size", "isEmpty", "length", "isPresent", "equals", "abs", "min", "max");

  private final ClassPath path;
  private final Map<String, ClassNode> nodes = new HashMap<>();

  Getters(ClassPath path) {
    this.path = path;
  }

  private ClassNode node(String name) {
    return name == null ? null : nodes.computeIfAbsent(name, path::node);
  }

  /** The public pure getters that return a boolean or a number, by name. */
  Map<String, Type> of(Type type) {
    Map<String, Type> getters = new TreeMap<>();
    ClassNode node = type.getSort() == Type.OBJECT ? node(type.getInternalName()) : null;
    for (; node != null; node = node(node.superName)) {
      for (MethodNode method : node.methods) {
        if ((method.access & (ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC)) == ACC_PUBLIC
            && method.desc.matches("\\(\\)[ZBSIJFD]")
            && !method.name.equals("hashCode")
            && isPure(method, 0)) {
          getters.putIfAbsent(method.name, Type.getReturnType(method.desc));
        }
      }
    }
    return getters;
  }

  private boolean isPure(MethodNode method, int depth) {
    for (AbstractInsnNode insn : method.instructions) {
      int opcode = insn.getOpcode();
      if (opcode == PUTFIELD
          || opcode == PUTSTATIC
          || opcode == INVOKEDYNAMIC
          || opcode >= IASTORE && opcode <= SASTORE
          || insn instanceof MethodInsnNode && !isPure((MethodInsnNode) insn, depth + 1)) {
        return false;
      }
    }
    return method.instructions.size() > 0;
  }

  private boolean isPure(MethodInsnNode call, int depth) {
    if (call.owner.startsWith("java/")) {
      return PURE_IN_JDK.contains(call.name);
    }
    for (ClassNode node = node(call.owner); node != null; node = node(node.superName)) {
      for (MethodNode method : node.methods) {
        if (method.name.equals(call.name) && method.desc.equals(call.desc)) {
          return depth < DEEPEST && isPure(method, depth);
        }
      }
    }
    return false;
  }
}
