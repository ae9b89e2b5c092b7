package greenrot.worker.weave;

import greenrot.worker.probe.Conditions;
import greenrot.worker.probe.Probes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The goals of masking MC/DC. A decision is a run of conditional jumps with two exits. A
 * condition's value counts if flipping only that condition could have led to the other exit.
 */
final class Decisions implements Opcodes {
  private static final int MOST_CONDITIONS = 10;
  private static final int SKIPPED = -1;

  private final TracedMethod in;
  private final Probes probes;
  private final Map<AbstractInsnNode, Integer> positions = new IdentityHashMap<>();

  /** The positions of the decision's jumps. */
  private List<Integer> jumps;

  /** Where each jump's two edges lead: a condition's index, or `~position` for an exit. */
  private int[][] edges;

  private int firstGoal;

  private Decisions(TracedMethod in, Probes probes) {
    this.in = in;
    this.probes = probes;
    for (int at = 0; at < in.original.length; at++) {
      positions.put(in.original[at], at);
    }
  }

  /** Call this before any probe is woven into the method. */
  static void addGoals(TracedMethod in, Probes probes) {
    Decisions decisions = new Decisions(in, probes);
    List<Integer> all = new ArrayList<>();
    for (AbstractInsnNode insn : in.outcomes.keySet()) {
      if (insn instanceof JumpInsnNode) {
        all.add(decisions.positions.get(insn));
      }
    }
    for (int first = 0; first < all.size(); ) {
      int end = first + 1;
      while (end < Math.min(all.size(), first + MOST_CONDITIONS)
          && decisions.isExpression(all.get(end - 1) + 1, all.get(end))) {
        end++;
      }
      while (end > first + 1 && !decisions.tryDecision(all.subList(first, end))) {
        end--;
      }
      first = end;
    }
  }

  /** Whether these instructions hold no whole statement and no jump. */
  private boolean isExpression(int from, int to) {
    int copies = 0;
    for (int at = from; at < to; at++) {
      AbstractInsnNode insn = in.original[at];
      int opcode = insn.getOpcode();
      boolean stores =
          opcode >= ISTORE && opcode <= POP2 || opcode == PUTFIELD || opcode == PUTSTATIC;
      boolean isVoidCall =
          insn instanceof MethodInsnNode
              && ((MethodInsnNode) insn).desc.endsWith(")V")
              && !((MethodInsnNode) insn).name.equals("<init>");
      // An assignment inside an expression copies its value first.
      copies += opcode >= DUP && opcode <= DUP2_X2 ? 1 : stores ? -1 : 0;
      if (copies < 0 || isVoidCall || opcode >= IFEQ && opcode <= RETURN || opcode == ATHROW) {
        return false;
      }
    }
    return true;
  }

  /** The position of the first real instruction from this one on. */
  private int landing(AbstractInsnNode insn) {
    int at = positions.get(insn);
    while (at + 1 < in.original.length && in.original[at].getOpcode() < 0) {
      at++;
    }
    return at;
  }

  private boolean isEnteredMidway() {
    for (int at = 0; at < in.original.length; at++) {
      AbstractInsnNode insn = in.original[at];
      if ((insn instanceof JumpInsnNode || ControlFlow.isSwitch(insn)) && !jumps.contains(at)) {
        for (AbstractInsnNode target : ControlFlow.targets(insn)) {
          if (landing(target) > jumps.get(0) && landing(target) <= jumps.get(jumps.size() - 1)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean tryDecision(List<Integer> run) {
    jumps = run;
    edges = new int[run.size()][2];
    Set<Integer> exits = new HashSet<>();
    for (int condition = 0; condition < run.size(); condition++) {
      for (int edge = 0; edge < 2; edge++) {
        int target = landing(ControlFlow.targets(in.original[run.get(condition)]).get(edge));
        edges[condition][edge] = ~target;
        for (int later = condition + 1; later < run.size(); later++) {
          if (target == landing(in.original[run.get(later - 1) + 1])) {
            edges[condition][edge] = later;
          }
        }
        if (edges[condition][edge] < 0) {
          exits.add(target);
        }
      }
    }
    if (exits.size() != 2 || isEnteredMidway()) {
      return false;
    }
    firstGoal = probes.all.size();
    int[] values = new int[run.size()];
    for (int condition = 0; condition < run.size(); condition++) {
      values[condition] = SKIPPED;
      for (int edge = 0; edge < 2; edge++) {
        probes.add(in.routine, "mcdc", Collections.singleton(probeOf(condition) + 2 * edge));
      }
    }
    probes.decisions.add(paths(0, values));
    return true;
  }

  private int probeOf(int condition) {
    return in.outcomes.get(in.original[jumps.get(condition)]);
  }

  /** Builds the tree of all paths from `node`, given the edges taken so far in `values`. */
  private Conditions.Step paths(int node, int[] values) {
    if (node >= 0) {
      Conditions.Step[] next = new Conditions.Step[2];
      for (int edge = 0; edge < 2; edge++) {
        values[node] = edge;
        next[edge] = paths(edges[node][edge], values);
      }
      values[node] = SKIPPED;
      return Conditions.Step.condition(probeOf(node), next);
    }
    List<Integer> met = new ArrayList<>();
    List<Integer> masked = new ArrayList<>();
    for (int condition = 0; condition < values.length; condition++) {
      int edge = values[condition];
      if (edge != SKIPPED) {
        boolean decides = canAvoid(node, edges[condition][1 - edge], values);
        (decides ? met : masked).add(firstGoal + 2 * condition + edge);
      }
    }
    return Conditions.Step.exit(met, masked);
  }

  private boolean canAvoid(int exit, int node, int[] values) {
    if (node < 0) {
      return node != exit;
    }
    return values[node] != 1 && canAvoid(exit, edges[node][0], values)
        || values[node] != 0 && canAvoid(exit, edges[node][1], values);
  }
}
