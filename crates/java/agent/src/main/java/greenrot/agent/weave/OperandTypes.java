package greenrot.agent.weave;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Finds the static type of each argument of a call, from the instruction that computes it. */
final class OperandTypes implements Opcodes {
  private OperandTypes() {}

  /** A descriptor for each argument, or null where the code does not show it. */
  static String[] of(Code code, int call) {
    Type[] parameters = Type.getArgumentTypes(((MethodInsnNode) code.instructions[call]).desc);
    String[] types = new String[parameters.length];
    for (int i = parameters.length - 1, end = call; i >= 0 && end > 0; i--) {
      if (parameters[i].getSort() < Type.ARRAY) {
        types[i] = parameters[i].getDescriptor();
      } else if (!code.isJumpedTo(end)) {
        types[i] = resultOf(code, end - 1);
      }
      end = code.startOfOperand(end, parameters[i].getSize());
    }
    return types;
  }

  private static String resultOf(Code code, int at) {
    AbstractInsnNode instruction = code.instructions[at];
    switch (instruction.getOpcode()) {
      case GETFIELD:
      case GETSTATIC:
        return ((FieldInsnNode) instruction).desc;
      case CHECKCAST:
        return Type.getObjectType(((TypeInsnNode) instruction).desc).getDescriptor();
      case LDC:
        return ((LdcInsnNode) instruction).cst instanceof String ? "Ljava/lang/String;" : null;
      case ALOAD:
        return variable(code, at, ((VarInsnNode) instruction).var);
      default:
        return instruction instanceof MethodInsnNode && !boxesAgain(code, at) ? returned((MethodInsnNode) instruction) : null;
    }
  }

  /** Whether the call takes a value that was just unboxed, which fails if it is null. */
  private static boolean boxesAgain(Code code, int at) {
    AbstractInsnNode before = code.instructions[at - Math.min(at, 1)];
    return before.getOpcode() == INVOKEVIRTUAL
        && ((MethodInsnNode) before).owner.startsWith("java/lang/")
        && ((MethodInsnNode) before).name.endsWith("Value");
  }

  /** For the call that boxes a primitive, this is that primitive. */
  private static String returned(MethodInsnNode call) {
    if (Code.isConstructorCall(call)) {
      return Type.getObjectType(call.owner).getDescriptor();
    }
    boolean isValueOf = call.name.equals("valueOf") && call.owner.startsWith("java/lang/");
    boolean boxes = isValueOf && call.desc.charAt(2) == ')' && !call.owner.equals("java/lang/String");
    return boxes ? call.desc.substring(1, 2) : Type.getReturnType(call.desc).getDescriptor();
  }

  /** Only a class that is compiled with debug information lists its variables. */
  private static String variable(Code code, int at, int slot) {
    for (int i = 0; code.method.localVariables != null && i < code.method.localVariables.size(); i++) {
      LocalVariableNode variable = code.method.localVariables.get(i);
      if (variable.index == slot && code.indexOf(variable.start) <= at && at < code.indexOf(variable.end)) {
        return variable.desc;
      }
    }
    return null;
  }
}
