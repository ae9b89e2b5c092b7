package greenrot.worker.describe;

import greenrot.worker.mock.Mocks;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The instance methods that the class under test calls, and what it catches around them. */
public final class Uses {
  /** By the class that the call names, then by the method's key. */
  private final Map<String, Map<String, Set<String>>> calls = new TreeMap<>();

  Uses(Collection<ClassNode> nodes) {
    nodes.forEach(node -> node.methods.forEach(this::scan));
  }

  private void scan(MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode insn : code) {
      int opcode = insn.getOpcode();
      if (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE) {
        MethodInsnNode call = (MethodInsnNode) insn;
        Set<String> caught = add(call.owner, call.name + call.desc);
        int at = code.indexOf(insn);
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
          boolean isAround = code.indexOf(block.start) < at && at < code.indexOf(block.end);
          if (block.type != null && isAround) {
            caught.add(block.type);
          }
        }
      } else if (insn instanceof InvokeDynamicInsnNode) {
        for (Object argument : ((InvokeDynamicInsnNode) insn).bsmArgs) {
          if (argument instanceof Handle) {
            Handle reference = (Handle) argument;
            add(reference.getOwner(), reference.getName() + reference.getDesc());
          }
        }
      }
    }
  }

  private Set<String> add(String owner, String key) {
    return calls
        .computeIfAbsent(owner, it -> new TreeMap<>())
        .computeIfAbsent(key, it -> new TreeSet<>());
  }

  /** The overridable methods that are called on this type or on a supertype of the same origin. */
  public List<Method> of(Class<?> type) {
    Map<String, Method> found = new TreeMap<>();
    int fixed = Modifier.FINAL | Modifier.PRIVATE | Modifier.STATIC;
    for (Class<?> each : Access.lineage(type)) {
      boolean isAlike = each.getClassLoader() == type.getClassLoader();
      for (String key : isAlike ? keys(each).keySet() : new TreeSet<String>()) {
        Method method = Mocks.find(type, key);
        if (method != null
            && (method.getModifiers() & fixed) == 0
            && Mocks.find(Object.class, key) == null) {
          found.put(key, method);
        }
      }
    }
    return new ArrayList<>(found.values());
  }

  private Map<String, Set<String>> keys(Class<?> type) {
    return calls.getOrDefault(Type.getInternalName(type), new TreeMap<>());
  }

  /** The internal names of the exceptions that are caught around a call. */
  Set<String> caughtAround(Class<?> type, Method method) {
    return keys(type).getOrDefault(Mocks.keyOf(method), new TreeSet<>());
  }
}
