package greenrot.agent.mutate;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** The code at the start of a method that returns a replacement's value if its switch is on. */
final class Prologue implements Opcodes {
  private Prologue() {}

  static void add(MethodNode method, int function, boolean hasFrames) {
    Type result = Type.getReturnType(method.desc);
    LabelNode[] variants = {new LabelNode(), new LabelNode()};
    LabelNode body = new LabelNode();
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(function));
    code.add(new MethodInsnNode(INVOKESTATIC, MutantTransformer.OWNER, "enter", "(I)I", false));
    code.add(new TableSwitchInsnNode(0, variants.length - 1, body, variants));
    for (int variant = 0; variant < variants.length; variant++) {
      arrive(code, variants[variant], hasFrames);
      push(code, result, variant);
      code.add(new InsnNode(result.getOpcode(IRETURN)));
    }
    arrive(code, body, hasFrames);
    // The body may start with a frame of its own, and two frames cannot share an offset.
    code.add(new InsnNode(NOP));
    method.instructions.insert(code);
    method.maxStack = Math.max(method.maxStack, 2);
  }

  private static void arrive(InsnList code, LabelNode label, boolean hasFrames) {
    code.add(label);
    if (hasFrames) {
      code.add(new FrameNode(F_SAME, 0, null, 0, null));
    }
  }

  /** `mutator/mod.rs` spells the same values in the same order. */
  private static void push(InsnList code, Type type, int variant) {
    switch (type.getSort()) {
      case Type.VOID:
        break;
      case Type.CHAR:
        code.add(new LdcInsnNode((int) " A".charAt(variant)));
        break;
      case Type.LONG:
        code.add(new InsnNode(LCONST_0 + variant));
        break;
      case Type.FLOAT:
        code.add(new InsnNode(FCONST_0 + variant));
        break;
      case Type.DOUBLE:
        code.add(new InsnNode(DCONST_0 + variant));
        break;
      case Type.ARRAY:
        code.add(new InsnNode(ICONST_0));
        code.add(new MultiANewArrayInsnNode(type.getDescriptor(), 1));
        break;
      case Type.OBJECT:
        boolean isText = type.getInternalName().equals("java/lang/String");
        code.add(isText ? new LdcInsnNode(variant == 0 ? "" : "A") : new InsnNode(ACONST_NULL));
        break;
      default:
        code.add(new InsnNode(ICONST_0 + variant));
    }
  }
}
