package greenrot.agent.mutate;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes JUnit 5 remember which methods of a class have an annotation. It otherwise looks at every
 * method again for each request, which is most of the time that a worker needs for one test.
 */
public final class DiscoveryCache implements Opcodes {
  static final String CLASS = "org/junit/platform/commons/util/AnnotationUtils";

  private static final String METHOD = "findAnnotatedMethods";
  private static final String ARGUMENTS = "Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;";
  private static final Map<List<Object>, List<?>> KNOWN = new ConcurrentHashMap<>();

  private DiscoveryCache() {}

  public static List<?> recall(Object type, Object annotation, Object order) {
    return KNOWN.get(Arrays.asList(type, annotation, order));
  }

  /** JUnit's own list cannot be modified, so it can be shared. */
  public static List<?> remember(List<?> methods, Object type, Object annotation, Object order) {
    KNOWN.put(Arrays.asList(type, annotation, order), methods);
    return methods;
  }

  /** A release of JUnit whose method is different is left as it is. */
  static byte[] into(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, 0);
    for (MethodNode method : node.methods) {
      if (method.name.equals(METHOD) && method.desc.matches("[(](L[^;]*;){3}[)]Ljava/util/List;")) {
        instrument(method);
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    return writer.toByteArray();
  }

  private static void instrument(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() == ARETURN) {
        method.instructions.insertBefore(instruction, call("remember", "Ljava/util/List;"));
      }
    }
    LabelNode unknown = new LabelNode();
    InsnList code = call("recall", "");
    code.add(new InsnNode(DUP));
    code.add(new JumpInsnNode(IFNULL, unknown));
    code.add(new InsnNode(ARETURN));
    code.add(unknown);
    code.add(new FrameNode(F_SAME1, 0, null, 1, new Object[] {"java/util/List"}));
    code.add(new InsnNode(POP));
    method.instructions.insert(code);
  }

  private static InsnList call(String name, String first) {
    InsnList code = new InsnList();
    for (int slot = 0; slot < 3; slot++) {
      code.add(new VarInsnNode(ALOAD, slot));
    }
    String descriptor = "(" + first + ARGUMENTS + ")Ljava/util/List;";
    code.add(new MethodInsnNode(INVOKESTATIC, Type.getInternalName(DiscoveryCache.class), name, descriptor, false));
    return code;
  }
}
