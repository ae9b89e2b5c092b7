package greenrot.worker.weave;

import greenrot.worker.probe.Gradients;
import greenrot.worker.probe.Probes;
import greenrot.worker.probe.Trace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Weaves the branch and line probes into one method under test. */
final class TracedMethod implements Opcodes {
  final ClassNode owner;
  final MethodNode method;
  final Probes.Routine routine = new Probes.Routine();

  /** The instructions as they were before any probe. */
  final AbstractInsnNode[] original;

  final ControlFlow flow;
  final Map<AbstractInsnNode, Integer> outcomes = new LinkedHashMap<>();
  private final Probes probes;

  TracedMethod(ClassNode owner, MethodNode method, Probes probes) {
    this.owner = owner;
    this.method = method;
    this.probes = probes;
    original = method.instructions.toArray();
    routine.id = probes.routines.size();
    routine.owner = owner.name;
    routine.name = method.name;
    routine.descriptor = method.desc;
    routine.needsDirectCall = (method.access & ACC_PUBLIC) != 0;
    routine.fingerprint = fingerprint();
    probes.routines.add(routine);

    for (int at = 0; at < original.length; at++) {
      if (isConditional(at)) {
        outcomes.put(original[at], probes.all.size());
        ControlFlow.targets(original[at]).forEach(target -> probes.addOutcome(routine, true));
      }
    }
    routine.entry = probes.addOutcome(routine, outcomes.isEmpty());
    flow = new ControlFlow(method, outcomes, routine.entry);
    outcomes.forEach(
        (insn, first) -> {
          for (int edge = 0; edge < ControlFlow.targets(insn).size(); edge++) {
            probes.addParents(first + 2 * edge, flow.parentsOf(insn));
          }
        });
  }

  private int fingerprint() {
    int hash = owner.name.hashCode();
    for (AbstractInsnNode insn : original) {
      Object operand = Emit.constant(insn);
      if (insn instanceof MethodInsnNode) {
        operand = ((MethodInsnNode) insn).name + ((MethodInsnNode) insn).desc;
      } else if (insn instanceof FieldInsnNode) {
        operand = ((FieldInsnNode) insn).name;
      } else if (insn instanceof VarInsnNode) {
        operand = ((VarInsnNode) insn).var;
      }
      hash = insn.getOpcode() < 0 ? hash : Objects.hash(hash, insn.getOpcode(), operand);
    }
    return hash;
  }

  /** The instruction that always runs just before this one, or null. */
  AbstractInsnNode before(int at) {
    while (--at >= 0 && original[at].getOpcode() < 0) {
      if (original[at].getType() == AbstractInsnNode.FRAME) {
        return null;
      }
    }
    return at < 0 ? null : original[at];
  }

  private boolean isConditional(int at) {
    AbstractInsnNode insn = original[at];
    AbstractInsnNode before = before(at);
    if (before instanceof FieldInsnNode
        && ((FieldInsnNode) before).name.equals("$assertionsDisabled")) {
      return false;
    }
    return ControlFlow.isSwitch(insn)
        || insn instanceof JumpInsnNode && insn.getOpcode() != GOTO && insn.getOpcode() != JSR;
  }

  /** `lines` maps line numbers to probes, and is shared by all methods under test. */
  void weave(Map<Integer, Integer> lines) {
    for (int at = 0; at < original.length; at++) {
      AbstractInsnNode insn = original[at];
      InsnList hook = gradient(insn);
      if (outcomes.containsKey(insn)) {
        hook = Emit.all(branch(insn, before(at), outcomes.get(insn)), boundary(at));
      } else if (insn instanceof LineNumberNode && probes.wants("line")) {
        line(at, lines);
      } else if (insn instanceof MethodInsnNode && probes.wants("pattern")) {
        Replacements.addGoals(this, (MethodInsnNode) insn, probes);
      }
      if (hook != null) {
        method.instructions.insertBefore(insn, hook);
      }
    }
    method.instructions.insert(Emit.all(routine.id, Emit.call(Trace.class, "enter")));
  }

  private void line(int at, Map<Integer, Integer> lines) {
    int line = ((LineNumberNode) original[at]).line;
    while (at < original.length && original[at].getOpcode() < 0) {
      at++;
    }
    if (at == original.length) {
      return;
    }
    AbstractInsnNode first = original[at];
    int id = lines.computeIfAbsent(line, key -> probes.add(routine, "line", new TreeSet<>()));
    probes.all.get(id).parents.addAll(flow.parentsOf(first));
    InsnList hook = Emit.all(id, Emit.call(Trace.class, "line"));
    if (first.getOpcode() == NEW) {
      // Insert after the NEW, because frames identify an uninitialised object by that label.
      method.instructions.insert(first, hook);
    } else {
      method.instructions.insertBefore(first, hook);
    }
  }

  static boolean comparesWide(AbstractInsnNode insn) {
    return insn != null && insn.getOpcode() >= LCMP && insn.getOpcode() <= DCMPG;
  }

  private InsnList branch(AbstractInsnNode insn, AbstractInsnNode before, int id) {
    int opcode = insn.getOpcode();
    InsnNode copy = new InsnNode(opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE ? DUP2 : DUP);
    if (ControlFlow.isSwitch(insn)) {
      probes.switches.add(ControlFlow.cases(insn).keySet().stream().mapToInt(it -> it).toArray());
      return Emit.all(copy, probes.switches.size() - 1, id, trace("select"));
    } else if (opcode == IFNULL || opcode == IFNONNULL) {
      return Emit.all(copy, new InsnNode(ACONST_NULL), opcode - IFNULL, id, trace("references"));
    } else if (opcode >= IF_ACMPEQ) {
      return Emit.all(copy, opcode - IF_ACMPEQ, id, trace("references"));
    } else if (opcode >= IF_ICMPEQ) {
      return Emit.all(copy, opcode - IF_ICMPEQ, id, trace("ints"));
    } else if (comparesWide(before)) {
      return Emit.all(copy, opcode - IFEQ, id, trace("compared"));
    } else if (opcode <= IFNE && gradientOf(before) != null) {
      return Emit.all(copy, opcode - IFEQ, id, trace("flag"));
    }
    return Emit.all(copy, 0, opcode - IFEQ, id, trace("ints"));
  }

  /** Adds a comparison's boundary goals: x = 4 and x = 5 for `x < 5`, or equality for reals. */
  private InsnList boundary(int at) {
    int opcode = original[at].getOpcode();
    int relation = opcode - (opcode >= IF_ICMPEQ ? IF_ICMPEQ : IFEQ);
    if (!probes.wants("boundary") || opcode > IF_ICMPLE || relation < IFLT - IFEQ) {
      return new InsnList();
    }
    boolean isReal = comparesWide(before(at)) && before(at).getOpcode() != LCMP;
    int id = probes.all.size();
    for (int goal = 0; goal < (isReal ? 1 : 2); goal++) {
      probes.add(routine, "boundary", flow.parentsOf(original[at]));
    }
    int lowest = isReal || relation >= IFGT - IFEQ ? 0 : -1;
    return Emit.all(lowest, probes.all.size() - id, id, trace("boundary"));
  }

  private static MethodInsnNode trace(String hook) {
    return Emit.call(Trace.class, hook);
  }

  /** The code that measures the operands of a comparison or a call, or null. */
  private InsnList gradient(AbstractInsnNode insn) {
    if (comparesWide(insn)) {
      int opcode = insn.getOpcode();
      Type type =
          opcode == LCMP ? Type.LONG_TYPE : opcode <= FCMPG ? Type.FLOAT_TYPE : Type.DOUBLE_TYPE;
      return Emit.peek(
          method, new Type[] {type, type}, trace(opcode == LCMP ? "longs" : "doubles"));
    }
    String name = gradientOf(insn);
    if (name == null) {
      return null;
    }
    MethodInsnNode hook = Emit.call(Gradients.class, name);
    return Emit.peek(method, Type.getArgumentTypes(hook.desc), hook);
  }

  /** The hook in {@link Gradients} for this call, or null. */
  private static String gradientOf(AbstractInsnNode insn) {
    if (!(insn instanceof MethodInsnNode)) {
      return null;
    }
    MethodInsnNode call = (MethodInsnNode) insn;
    if (!call.owner.startsWith("java/") || !call.desc.endsWith(")Z")) {
      return null;
    }
    Type[] arguments = Type.getArgumentTypes(call.desc);
    int operands = arguments.length + (call.getOpcode() == INVOKESTATIC ? 0 : 1);
    boolean onString = call.owner.equals("java/lang/String");
    if (onString && call.name.equals("startsWith") && operands == 3) {
      return "startsAt";
    } else if (onString && call.name.equals("regionMatches") && operands == 5) {
      return call.name;
    } else if (call.name.equals("isEmpty") && operands == 1 && arguments.length == 0) {
      return call.name;
    } else if (operands != 2 || Stream.of(arguments).anyMatch(it -> it.getSort() < Type.ARRAY)) {
      return null;
    }
    switch (call.name) {
      case "equals":
      case "contentEquals":
        return "equal";
      case "equalsIgnoreCase":
      case "startsWith":
      case "endsWith":
      case "containsAll":
      case "containsValue":
        return call.name;
      case "matches":
        return onString ? "matches" : "patternMatches";
      case "contains":
      case "containsKey":
        return onString ? "containsText" : "contains";
      default:
        return null;
    }
  }
}
