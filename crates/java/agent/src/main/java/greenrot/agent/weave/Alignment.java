package greenrot.agent.weave;

import greenrot.agent.plan.Anchor;
import greenrot.agent.plan.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Pairs a function's anchors with instructions.
 *
 * <p>Anchors of one name whose lines overlap form a group. It is paired, in order, with the
 * instructions of that name on those lines, but only if there are equally many of each.
 */
final class Alignment implements Opcodes {
  private static final int[] DROPPED = {};

  private static final Comparator<Anchor> BY_LINE = new Comparator<Anchor>() {
    @Override
    public int compare(Anchor one, Anchor other) {
      return one.firstLine - other.firstLine;
    }
  };

  private static final Comparator<Anchor> BY_ORDER = new Comparator<Anchor>() {
    @Override
    public int compare(Anchor one, Anchor other) {
      return one.order - other.order;
    }
  };

  private final Code code;
  private final int[][] paired;

  Alignment(Code code, Unit unit, Accessors accessors) throws Unwatchable {
    this.code = code;
    paired = new int[unit.anchors.length][];
    if (unit.anchors.length == 0) {
      return;
    }
    Map<String, Namesakes> byName = new HashMap<>();
    for (Anchor anchor : unit.anchors) {
      Namesakes namesakes = byName.get(anchor.name);
      if (namesakes == null) {
        namesakes = new Namesakes();
        byName.put(anchor.name, namesakes);
      }
      namesakes.anchors.add(anchor);
    }
    for (int i = 0; i < code.instructions.length; i++) {
      Namesakes namesakes = byName.get(nameOf(code.instructions[i], accessors));
      if (namesakes != null) {
        namesakes.instructions.set(i);
      }
    }
    for (TryCatchBlockNode block : code.method.tryCatchBlocks) {
      if (block.type != null && byName.containsKey(Anchor.CATCH)) {
        byName.get(Anchor.CATCH).instructions.set(code.indexOf(block.handler));
      }
    }
    for (Namesakes namesakes : byName.values()) {
      pairGroups(namesakes);
    }
  }

  /** The anchor's instruction in each copy: empty if the compiler dropped it, null if unclear. */
  int[] instructionsOf(Anchor anchor) {
    return paired[anchor.order];
  }

  private void pairGroups(Namesakes namesakes) throws Unwatchable {
    List<Anchor> anchors = namesakes.anchors;
    Collections.sort(anchors, BY_LINE);
    int[] all = new int[namesakes.instructions.cardinality()];
    for (int i = 0, at = -1; i < all.length; i++) {
      at = namesakes.instructions.nextSetBit(at + 1);
      all[i] = at;
    }
    // The Eclipse compiler puts some code on the previous line: an `assert` after a `switch` on
    // strings, or a copy of a `finally`. A return, throw or catch with no anchor is normal.
    String name = anchors.get(0).name;
    boolean isFlow = name.equals(Anchor.RETURN) || name.equals(Anchor.THROW) || name.equals(Anchor.CATCH);
    boolean hasStray = !isFlow && hasStray(anchors, all);
    if (hasStray && name.equals(Anchor.ASSERT)) {
      return;
    }
    int[] onLines = new int[all.length];
    for (int start = 0, end; start < anchors.size(); start = end) {
      int firstLine = anchors.get(start).firstLine;
      int lastLine = anchors.get(start).lastLine;
      for (end = start + 1; end < anchors.size() && anchors.get(end).firstLine <= lastLine; end++) {
        lastLine = Math.max(lastLine, anchors.get(end).lastLine);
      }
      int count = 0;
      for (int at : all) {
        if (firstLine <= code.lines[at] && code.lines[at] <= lastLine) {
          onLines[count++] = at;
        }
      }
      Anchor[] group = anchors.subList(start, end).toArray(new Anchor[end - start]);
      Arrays.sort(group, BY_ORDER);
      pair(group, onLines, count);
      for (Anchor anchor : group) {
        if (hasStray && (anchor.copied || count == 0)) {
          paired[anchor.order] = null;
        }
      }
    }
  }

  /** Whether some instruction lies outside every anchor's lines. The anchors are sorted by line. */
  private boolean hasStray(List<Anchor> anchors, int[] instructions) {
    int[] lines = new int[instructions.length];
    for (int i = 0; i < lines.length; i++) {
      lines[i] = code.lines[instructions[i]];
    }
    Arrays.sort(lines);
    int covered = 0;
    for (Anchor anchor : anchors) {
      while (covered < lines.length && anchor.firstLine <= lines[covered] && lines[covered] <= anchor.lastLine) {
        covered++;
      }
    }
    return covered < lines.length;
  }

  private void pair(Anchor[] group, int[] instructions, int count) throws Unwatchable {
    int required = 0;
    int copied = 0;
    for (Anchor anchor : group) {
      required += anchor.absence == Anchor.Absence.STALE && !anchor.copied ? 1 : 0;
      copied += anchor.copied ? 1 : 0;
    }
    if (count < required) {
      throw Unwatchable.mismatch();
    }
    boolean agrees = copied == group.length ? areCopies(group, count) : count == group.length && copied == 0;
    agrees &= group.length == 1 || !code.areAroundRotatedLoop(instructions, count);
    for (int i = 0; i < group.length; i++) {
      if (count == 0) {
        paired[group[i].order] = group[i].absence == Anchor.Absence.DROPPED ? DROPPED : null;
      } else if (agrees) {
        int[] copies = new int[count / group.length];
        for (int copy = 0; copy < copies.length; copy++) {
          copies[copy] = instructions[copy * group.length + i];
        }
        paired[group[i].order] = copies;
      }
    }
  }

  /**
   * Whether the instructions are whole copies of one `finally`. A fitting count alone could come
   * from two `finally` blocks on one line, or from dropped code.
   */
  private static boolean areCopies(Anchor[] group, int count) {
    boolean alike = count % group.length == 0;
    for (int i = 0; group.length > 1 && i < group.length; i++) {
      alike &= group[i].copiedWith == group[0].copiedWith && group[i].absence != Anchor.Absence.DROPPED;
    }
    return alike;
  }

  private static String nameOf(AbstractInsnNode instruction, Accessors accessors) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof MethodInsnNode) {
      MethodInsnNode call = accessors.target((MethodInsnNode) instruction);
      return Code.isConstructorCall(call) ? Anchor.NEW.concat(simpleName(call.owner)) : call.name;
    } else if (opcode == INVOKEDYNAMIC) {
      String factory = ((InvokeDynamicInsnNode) instruction).bsm.getOwner();
      return factory.equals("java/lang/invoke/LambdaMetafactory") ? Anchor.FUNCTION : null;
    } else if (opcode == GETSTATIC) {
      return ((FieldInsnNode) instruction).name.equals("$assertionsDisabled") ? Anchor.ASSERT : null;
    }
    return opcode == ATHROW ? Anchor.THROW : opcode >= IRETURN && opcode <= RETURN ? Anchor.RETURN : null;
  }

  /** `Local` for `shop/CartTest$1Local`. */
  private static String simpleName(String className) {
    int start = Math.max(className.lastIndexOf('/'), className.lastIndexOf('$')) + 1;
    while (start < className.length() && Character.isDigit(className.charAt(start))) {
      start++;
    }
    return className.substring(start);
  }

  private static final class Namesakes {
    final List<Anchor> anchors = new ArrayList<>();
    final BitSet instructions = new BitSet();
  }
}
