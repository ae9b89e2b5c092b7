package greenrot.agent.weave;

import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/**
 * What instructions do to the stack's height, in slots. ASM's analyzer knows too, but it copies
 * a whole frame for each instruction, and this runs while the JVM is still cold.
 */
final class StackEffect implements Opcodes {
  /** The stack effect of each opcode, plus 4, as a digit. */
  private static final String FIXED =
      "45555555566555665555656565444444444444444444443434"
          + "33333232344444444444444444444101011113255566643232"
          + "32323232323232324444333333323232454533445534344413"
          + "31133333322222222444333232344444444445444344334433";

  private StackEffect() {}

  static int of(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    switch (instruction.getType()) {
      case AbstractInsnNode.METHOD_INSN:
        return ofCall(((MethodInsnNode) instruction).desc, opcode != INVOKESTATIC);
      case AbstractInsnNode.INVOKE_DYNAMIC_INSN:
        return ofCall(((InvokeDynamicInsnNode) instruction).desc, false);
      case AbstractInsnNode.FIELD_INSN:
        char kind = ((FieldInsnNode) instruction).desc.charAt(0);
        int size = kind == 'J' || kind == 'D' ? 2 : 1;
        return (opcode == GETSTATIC || opcode == GETFIELD ? size : -size) - (opcode >= GETFIELD ? 1 : 0);
      case AbstractInsnNode.LDC_INSN:
        Object constant = ((LdcInsnNode) instruction).cst;
        if (constant instanceof ConstantDynamic) {
          return ((ConstantDynamic) constant).getSize();
        }
        return constant instanceof Long || constant instanceof Double ? 2 : 1;
      case AbstractInsnNode.MULTIANEWARRAY_INSN:
        return 1 - ((MultiANewArrayInsnNode) instruction).dims;
      default:
        return FIXED.charAt(opcode) - '4';
    }
  }

  /** How many stack slots are filled by the expression that ends in this instruction. */
  static int operands(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode) {
      int receiver = Code.isConstructorCall(instruction) ? 2 : instruction.getOpcode() == INVOKESTATIC ? 0 : 1;
      return arguments(((MethodInsnNode) instruction).desc) + receiver;
    }
    if (instruction instanceof InvokeDynamicInsnNode) {
      return arguments(((InvokeDynamicInsnNode) instruction).desc);
    }
    return -of(instruction);
  }

  private static int ofCall(String descriptor, boolean hasReceiver) {
    int sizes = Type.getArgumentsAndReturnSizes(descriptor);
    return (sizes & 3) - (sizes >> 2) + (hasReceiver ? 0 : 1);
  }

  private static int arguments(String descriptor) {
    return (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1;
  }
}
