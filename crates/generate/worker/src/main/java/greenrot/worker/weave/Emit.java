package greenrot.worker.weave;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Small pieces of bytecode. None has a jump, so a method's stack map frames stay valid. */
public final class Emit implements Opcodes {
  private static final Map<String, String> DESCRIPTORS = new ConcurrentHashMap<>();

  private Emit() {}

  /** Joins instructions, lists of them, and integers, which are pushed. */
  public static InsnList all(Object... parts) {
    InsnList code = new InsnList();
    for (Object part : parts) {
      if (part instanceof InsnList) {
        code.add((InsnList) part);
      } else if (part instanceof Integer) {
        int value = (Integer) part;
        code.add(value == (short) value ? new IntInsnNode(SIPUSH, value) : new LdcInsnNode(value));
      } else {
        code.add((AbstractInsnNode) part);
      }
    }
    return code;
  }

  /** A call of the hook of that name; hooks are not overloaded. */
  public static MethodInsnNode call(Class<?> owner, String name) {
    String key = owner.getName() + name;
    if (!DESCRIPTORS.containsKey(key)) {
      for (Method method : owner.getMethods()) {
        if (Modifier.isStatic(method.getModifiers())) {
          DESCRIPTORS.put(owner.getName() + method.getName(), Type.getMethodDescriptor(method));
        }
      }
    }
    String descriptor = Objects.requireNonNull(DESCRIPTORS.get(key), name);
    return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  /** Calls a hook with copies of the leading operands, then `extra`. The stack is unchanged. */
  static InsnList peek(MethodNode method, Type[] operands, MethodInsnNode hook, Object... extra) {
    int[] slots = new int[operands.length];
    int next = method.maxLocals;
    for (int i = 0; i < operands.length; i++) {
      slots[i] = next;
      next += operands[i].getSize();
    }
    InsnList code = new InsnList();
    for (int i = operands.length - 1; i >= 0; i--) {
      code.add(new VarInsnNode(operands[i].getOpcode(ISTORE), slots[i]));
    }
    Type[] wanted = Type.getArgumentTypes(hook.desc);
    for (int i = 0; i < Math.min(operands.length, wanted.length - extra.length); i++) {
      code.add(new VarInsnNode(operands[i].getOpcode(ILOAD), slots[i]));
      code.add(widen(operands[i], wanted[i]));
    }
    code.add(all(all(extra), hook));
    for (int i = 0; i < operands.length; i++) {
      code.add(new VarInsnNode(operands[i].getOpcode(ILOAD), slots[i]));
    }
    return code;
  }

  static InsnList widen(Type from, Type to) {
    boolean isInt = from.getSort() <= Type.INT;
    if (to.getSort() == Type.LONG && isInt) {
      return all(new InsnNode(I2L));
    } else if (to.getSort() == Type.DOUBLE && from.getSort() != Type.DOUBLE) {
      return all(new InsnNode(isInt ? I2D : from.getSort() == Type.LONG ? L2D : F2D));
    }
    return new InsnList();
  }

  /** The number or string that the instruction pushes, or null. */
  public static Object constant(AbstractInsnNode insn) {
    int opcode = insn.getOpcode();
    if (opcode >= ICONST_M1 && opcode <= ICONST_5) {
      return opcode - ICONST_0;
    } else if (opcode == LCONST_0 || opcode == LCONST_1) {
      return (long) (opcode - LCONST_0);
    } else if (opcode >= FCONST_0 && opcode <= DCONST_1) {
      return (double) (opcode - (opcode < DCONST_0 ? FCONST_0 : DCONST_0));
    } else if (opcode == BIPUSH || opcode == SIPUSH) {
      return ((IntInsnNode) insn).operand;
    }
    Object value = opcode == LDC ? ((LdcInsnNode) insn).cst : null;
    return value instanceof Number || value instanceof String ? value : null;
  }
}
