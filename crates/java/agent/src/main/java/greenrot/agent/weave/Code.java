package greenrot.agent.weave;

import greenrot.agent.plan.Unit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A method's original instructions, numbered, with the line and stack depth of each. */
final class Code implements Opcodes {
  private static final int UNKNOWN = -1;

  final MethodNode method;
  final AbstractInsnNode[] instructions;
  /** The source line of each instruction, or 0. */
  final int[] lines;
  /** The instructions at which the line table has an entry. */
  final BitSet lineStarts = new BitSet();

  private final Map<LabelNode, Integer> labels = new IdentityHashMap<>();
  /** The stack's height in slots before each instruction. */
  private final int[] depths;
  /** For each instruction, the first one that jumps forward to it, or itself if none does. */
  private final int[] firstJumps;

  Code(MethodNode method) {
    this.method = method;
    AbstractInsnNode[] real = new AbstractInsnNode[method.instructions.size()];
    int[] lineOf = new int[real.length];
    int count = 0;
    int line = 0;
    for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
      if (node.getOpcode() >= 0) {
        lineOf[count] = line;
        real[count++] = node;
      } else if (node instanceof LabelNode) {
        labels.put((LabelNode) node, count);
      } else if (node instanceof LineNumberNode) {
        line = ((LineNumberNode) node).line;
        lineStarts.set(count);
      }
    }
    instructions = Arrays.copyOf(real, count);
    lines = Arrays.copyOf(lineOf, count);
    depths = new int[count + 1];
    firstJumps = new int[count + 1];
    followStack();
  }

  int indexOf(LabelNode label) {
    return labels.get(label);
  }

  boolean hasLines() {
    return !lineStarts.isEmpty();
  }

  boolean hasLineIn(Unit unit) {
    for (int line : lines) {
      if (unit.spans(line)) {
        return true;
      }
    }
    return false;
  }

  boolean liesWithin(Unit unit) {
    for (int line : lines) {
      if (line != 0 && !unit.spans(line)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a constructor starts with `this(...)`, and so leaves the fields to another. */
  boolean callsOwnConstructor(String className) {
    int created = 0;
    for (AbstractInsnNode instruction : instructions) {
      if (instruction.getOpcode() == NEW) {
        created++;
      } else if (isConstructorCall(instruction) && created-- == 0) {
        return ((MethodInsnNode) instruction).owner.equals(className);
      }
    }
    return false;
  }

  /**
   * Whether these instructions span both a loop's body and its condition, where the Eclipse
   * compiler has moved the condition below the body. They are then out of source order.
   */
  boolean areAroundRotatedLoop(int[] sorted, int count) {
    for (int at = count < 2 ? instructions.length : sorted[1]; at < instructions.length; at++) {
      int body = instructions[at] instanceof JumpInsnNode ? indexOf(((JumpInsnNode) instructions[at]).label) : at;
      if (body < at && body > 0 && instructions[at].getOpcode() != GOTO && instructions[body - 1].getOpcode() == GOTO) {
        int condition = indexOf(((JumpInsnNode) instructions[body - 1]).label);
        for (int i = 1; i < count; i++) {
          if (body <= sorted[i - 1] && sorted[i - 1] < condition && condition <= sorted[i] && sorted[i] < at) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Where the evaluation of an instruction's operands begins. */
  int startOfOperands(int at) {
    // The Eclipse compiler omits the `dup` for an unused new object, so clamp the depth at 0.
    return startAtDepth(at, Math.max(0, depths[at] - StackEffect.operands(instructions[at])));
  }

  /** Where the evaluation begins of the operand of this size that is complete before `end`. */
  int startOfOperand(int end, int size) {
    return startAtDepth(end - 1, depths[end] - size, firstJumps[end]);
  }

  /** Whether two ways lead here, as at the end of `a ? b : c`. */
  boolean isJumpedTo(int at) {
    return firstJumps[at] < at;
  }

  int startOfStatement(int at) {
    return startAtDepth(at, 0);
  }

  /** The `athrow` of the `assert` that reads `$assertionsDisabled` at this instruction, or -1. */
  int throwOfAssert(int at) {
    for (int i = at + 1; i + 1 < instructions.length; i++) {
      if (isConstructorCall(instructions[i]) && ((MethodInsnNode) instructions[i]).owner.equals("java/lang/AssertionError")) {
        // JaCoCo puts a probe of its own before the throw.
        for (int next = i + 1; next < instructions.length; next++) {
          if (instructions[next].getOpcode() == ATHROW) {
            return next;
          }
        }
      }
    }
    return -1;
  }

  /** Walks back to the nearest instruction where the stack is this low and no jump crosses. */
  private int startAtDepth(int at, int depth) {
    return startAtDepth(at, depth, at);
  }

  private int startAtDepth(int at, int depth, int firstJump) {
    int earliestJump = Math.min(at, firstJump);
    for (int i = at; i > 0; i--) {
      if (depths[i] <= depth && earliestJump >= i) {
        return i;
      }
      earliestJump = Math.min(earliestJump, firstJumps[i]);
    }
    return 0;
  }

  /** Computes the depths. One pass is enough, as a backward jump never changes a loop's depth. */
  private void followStack() {
    Arrays.fill(depths, UNKNOWN);
    for (int i = 0; i < firstJumps.length; i++) {
      firstJumps[i] = i;
    }
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      depths[indexOf(block.handler)] = 1;
    }
    int depth = 0;
    for (int i = 0; i < instructions.length; i++) {
      AbstractInsnNode instruction = instructions[i];
      depths[i] = depths[i] == UNKNOWN ? depth : depths[i];
      depth = depths[i] + StackEffect.of(instruction);
      if (instruction instanceof JumpInsnNode) {
        jump(i, ((JumpInsnNode) instruction).label, instruction.getOpcode() == JSR ? depth + 1 : depth);
      } else if (instruction instanceof TableSwitchInsnNode) {
        jump(i, ((TableSwitchInsnNode) instruction).labels, ((TableSwitchInsnNode) instruction).dflt, depth);
      } else if (instruction instanceof LookupSwitchInsnNode) {
        jump(i, ((LookupSwitchInsnNode) instruction).labels, ((LookupSwitchInsnNode) instruction).dflt, depth);
      }
    }
  }

  private void jump(int from, List<LabelNode> cases, LabelNode otherwise, int depth) {
    for (LabelNode label : cases) {
      jump(from, label, depth);
    }
    jump(from, otherwise, depth);
  }

  private void jump(int from, LabelNode label, int depth) {
    int to = indexOf(label);
    if (to > from) {
      depths[to] = depth;
      firstJumps[to] = Math.min(firstJumps[to], from);
    }
  }

  static boolean isConstructorCall(AbstractInsnNode instruction) {
    return instruction.getOpcode() == INVOKESPECIAL && ((MethodInsnNode) instruction).name.equals(Unit.CONSTRUCTOR);
  }
}
