package greenrot.worker.weave;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Which branch outcomes each instruction of a method depends on. Exceptions are not edges. */
public final class ControlFlow implements Opcodes {
  private final Map<AbstractInsnNode, Integer> blockOf = new IdentityHashMap<>();
  private final List<AbstractInsnNode> lasts = new ArrayList<>();
  private final List<Set<Integer>> parents = new ArrayList<>();

  /** `outcomes` has each conditional's first probe. Edge i of `targets` has probe first + 2i. */
  ControlFlow(MethodNode method, Map<AbstractInsnNode, Integer> outcomes, int entry) {
    split(method);
    int[][] next = new int[lasts.size()][];
    for (int block = 0; block < next.length; block++) {
      next[block] = targets(lasts.get(block)).stream().mapToInt(blockOf::get).toArray();
      parents.add(new TreeSet<>());
    }
    BitSet[] after = postDominators(next);
    after[0].stream().forEach(block -> parents.get(block).add(entry));
    for (int block = 0; block < next.length; block++) {
      Integer first = outcomes.get(lasts.get(block));
      for (int edge = 0; first != null && edge < next[block].length; edge++) {
        BitSet decided = after[next[block][edge]];
        for (int it = decided.nextSetBit(0); it >= 0; it = decided.nextSetBit(it + 1)) {
          if (it == block || !after[block].get(it)) {
            parents.get(it).add(first + 2 * edge);
          }
        }
      }
    }
    for (TryCatchBlockNode handler : method.tryCatchBlocks) {
      Set<Integer> ofTry = new TreeSet<>(parentsOf(handler.start));
      after[blockOf.get(handler.handler)].stream()
          .filter(block -> parents.get(block).isEmpty())
          .forEach(block -> parents.get(block).addAll(ofTry));
    }
    parents.stream().filter(Set::isEmpty).forEach(set -> set.add(entry));
  }

  Set<Integer> parentsOf(AbstractInsnNode insn) {
    return parents.get(blockOf.get(insn));
  }

  /** The cases of a switch that do not just lead to its default. */
  public static Map<Integer, LabelNode> cases(AbstractInsnNode insn) {
    Map<Integer, LabelNode> cases = new TreeMap<>();
    if (insn instanceof TableSwitchInsnNode) {
      TableSwitchInsnNode table = (TableSwitchInsnNode) insn;
      for (int i = 0; i < table.labels.size(); i++) {
        cases.put(table.min + i, table.labels.get(i));
      }
    } else {
      LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) insn;
      for (int i = 0; i < lookup.labels.size(); i++) {
        cases.put(lookup.keys.get(i), lookup.labels.get(i));
      }
    }
    cases.values().removeIf(label -> label == defaultOf(insn));
    return cases;
  }

  private static LabelNode defaultOf(AbstractInsnNode insn) {
    return insn instanceof TableSwitchInsnNode
        ? ((TableSwitchInsnNode) insn).dflt
        : ((LookupSwitchInsnNode) insn).dflt;
  }

  public static boolean isSwitch(AbstractInsnNode insn) {
    return insn.getOpcode() == TABLESWITCH || insn.getOpcode() == LOOKUPSWITCH;
  }

  private static boolean leaves(AbstractInsnNode insn) {
    int opcode = insn.getOpcode();
    return opcode >= IRETURN && opcode <= RETURN || opcode == ATHROW || opcode == RET;
  }

  /** An instruction's successors: jump target before fall-through, and cases before default. */
  static List<AbstractInsnNode> targets(AbstractInsnNode insn) {
    List<AbstractInsnNode> targets = new ArrayList<>();
    if (isSwitch(insn)) {
      targets.addAll(cases(insn).values());
      targets.add(defaultOf(insn));
      return targets;
    }
    if (insn instanceof JumpInsnNode) {
      targets.add(((JumpInsnNode) insn).label);
    }
    if (insn.getOpcode() != GOTO && !leaves(insn) && insn.getNext() != null) {
      targets.add(insn.getNext());
    }
    return targets;
  }

  private void split(MethodNode method) {
    Set<AbstractInsnNode> starts = new HashSet<>();
    starts.add(method.instructions.getFirst());
    method.tryCatchBlocks.forEach(handler -> starts.add(handler.handler));
    for (AbstractInsnNode insn : method.instructions) {
      if (insn instanceof JumpInsnNode || isSwitch(insn) || leaves(insn)) {
        starts.addAll(targets(insn));
        starts.add(insn.getNext());
      }
    }
    for (AbstractInsnNode insn : method.instructions) {
      if (starts.contains(insn)) {
        lasts.add(insn);
      }
      lasts.set(lasts.size() - 1, insn);
      blockOf.put(insn, lasts.size() - 1);
    }
  }

  /** For each block, the blocks on every path from it to the method's end, including itself. */
  private static BitSet[] postDominators(int[][] next) {
    BitSet[] after = new BitSet[next.length];
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int block = next.length - 1; block >= 0; block--) {
        BitSet common = next[block].length == 0 ? new BitSet() : null;
        for (int target : next[block]) {
          if (after[target] != null && common == null) {
            common = (BitSet) after[target].clone();
          } else if (after[target] != null) {
            common.and(after[target]);
          }
        }
        if (common != null) {
          common.set(block);
          changed |= !common.equals(after[block]);
          after[block] = common;
        }
      }
    }
    for (int block = 0; block < next.length; block++) {
      if (after[block] == null) {
        // The block is in an infinite loop.
        after[block] = new BitSet();
        after[block].set(block);
      }
    }
    return after;
  }
}
