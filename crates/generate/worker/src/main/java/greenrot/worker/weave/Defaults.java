package greenrot.worker.weave;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Pushes the values that a mutant returns in place of a method's result. */
final class Defaults implements Opcodes {
  private Defaults() {}

  /** Zero, false or null, and nothing for void. */
  static InsnList zero(Type type) {
    switch (type.getSort()) {
      case Type.VOID:
        return new InsnList();
      case Type.LONG:
        return Emit.all(new InsnNode(LCONST_0));
      case Type.FLOAT:
        return Emit.all(new InsnNode(FCONST_0));
      case Type.DOUBLE:
        return Emit.all(new InsnNode(DCONST_0));
      default:
        return Emit.all(new InsnNode(type.getSort() < Type.ARRAY ? ICONST_0 : ACONST_NULL));
    }
  }

  /** Like `zero`, but an empty value where the type has one, since null is too easy to notice. */
  static InsnList of(Type type) {
    switch (type.getClassName()) {
      case "java.lang.String":
        return Emit.all(new LdcInsnNode(""));
      case "java.lang.Boolean":
        return boxed(type, Type.BOOLEAN_TYPE);
      case "java.lang.Integer":
        return boxed(type, Type.INT_TYPE);
      case "java.lang.Long":
        return boxed(type, Type.LONG_TYPE);
      case "java.lang.Double":
        return boxed(type, Type.DOUBLE_TYPE);
      case "java.util.Optional":
        return call("java/util/Optional", "empty", "()" + type);
      case "java.util.Collection":
      case "java.util.List":
        return call("java/util/Collections", "emptyList", "()Ljava/util/List;");
      case "java.util.Set":
        return call("java/util/Collections", "emptySet", "()" + type);
      case "java.util.Map":
        return call("java/util/Collections", "emptyMap", "()" + type);
      default:
        return zero(type);
    }
  }

  /** The values to return in place of what `source` pushes, without one that it pushes itself. */
  static List<InsnList> besides(Type type, AbstractInsnNode source) {
    List<InsnList> values = new ArrayList<>();
    values.add(of(type));
    if (type.getSort() == Type.BOOLEAN) {
      values.add(Emit.all(new InsnNode(ICONST_1)));
    }
    values.removeIf(
        it -> it.getLast() instanceof InsnNode && it.getLast().getOpcode() == source.getOpcode());
    return values;
  }

  private static InsnList boxed(Type box, Type primitive) {
    return Emit.all(
        zero(primitive), call(box.getInternalName(), "valueOf", "(" + primitive + ")" + box));
  }

  private static InsnList call(String owner, String name, String descriptor) {
    return Emit.all(new MethodInsnNode(INVOKESTATIC, owner, name, descriptor, false));
  }
}
