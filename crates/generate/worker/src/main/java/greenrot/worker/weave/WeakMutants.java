package greenrot.worker.weave;

import greenrot.worker.probe.Infections;
import greenrot.worker.probe.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The probes of weak mutation. No mutant runs: a hook works out whether it would differ. */
final class WeakMutants implements Opcodes {
  private static final int MOST_IN_METHOD = 700;
  private static final int MOST_IN_CLASS = 1000;

  /** Where a class has too many mutants, the operators that come first here are kept. */
  private enum Operator {
    COMPARISON,
    ARITHMETIC,
    CONSTANT,
    UNARY,
    VARIABLE
  }

  /** The mutants that one operator makes of one instruction. */
  private static final class Site {
    TracedMethod in;
    AbstractInsnNode insn;
    Operator operator;
    int count;
    IntFunction<InsnList> hook;
  }

  private final List<Site> sites = new ArrayList<>();

  /** Call this after weaving the branch probes, whose results the comparison mutants read. */
  static void weave(List<TracedMethod> methods, Probes probes) {
    WeakMutants mutants = new WeakMutants();
    for (TracedMethod method : methods) {
      for (int at = 0; at < method.original.length; at++) {
        mutants.find(method, at);
      }
    }
    mutants.sites.sort(Comparator.comparing(site -> site.operator));
    int[] inMethod = new int[probes.routines.size()];
    int inClass = 0;
    for (Site site : mutants.sites) {
      int routine = site.in.routine.id;
      if (inClass + site.count > MOST_IN_CLASS || inMethod[routine] + site.count > MOST_IN_METHOD) {
        continue;
      }
      inClass += site.count;
      inMethod[routine] += site.count;
      InsnList hook = site.hook.apply(probes.all.size());
      for (int i = 0; i < site.count; i++) {
        probes.add(site.in.routine, "weak-mutation", site.in.flow.parentsOf(site.insn));
      }
      if (site.operator.compareTo(Operator.UNARY) < 0) {
        site.in.method.instructions.insertBefore(site.insn, hook);
      } else {
        site.in.method.instructions.insert(site.insn, hook);
      }
    }
  }

  private void add(
      TracedMethod in, int at, Operator operator, int count, IntFunction<InsnList> hook) {
    Site site = new Site();
    site.in = in;
    site.insn = in.original[at];
    site.operator = operator;
    site.count = count;
    site.hook = hook;
    sites.add(site);
  }

  private void always(TracedMethod in, int at, Operator operator, int count) {
    if (count > 0) {
      add(in, at, operator, count, id -> Emit.all(id, count, hook("always")));
    }
  }

  private static MethodInsnNode hook(String name) {
    return Emit.call(Infections.class, name);
  }

  private void find(TracedMethod in, int at) {
    AbstractInsnNode insn = in.original[at];
    int opcode = insn.getOpcode();
    if (insn instanceof JumpInsnNode && in.outcomes.containsKey(insn)) {
      boolean onTruth = (opcode == IFEQ || opcode == IFNE) && givesBoolean(in, at);
      if (onTruth || opcode >= IF_ACMPEQ) {
        always(in, at, Operator.COMPARISON, 1);
      } else {
        add(in, at, Operator.COMPARISON, 3, id -> Emit.all(id, hook("comparison")));
      }
    } else if (opcode >= IADD && opcode <= DREM || opcode >= ISHL && opcode <= LXOR) {
      arithmetic(in, at, opcode);
    } else if (Emit.constant(insn) != null) {
      always(in, at, Operator.CONSTANT, replacements(Emit.constant(insn)));
    } else {
      Type type = typeRead(in, at);
      if (type != null) {
        unary(in, at, type);
        variables(in, at, type);
      }
    }
  }

  private static boolean givesBoolean(TracedMethod in, int jump) {
    AbstractInsnNode before = in.before(jump);
    if (before == null || before.getOpcode() == INSTANCEOF) {
      return true;
    } else if (before instanceof MethodInsnNode) {
      return ((MethodInsnNode) before).desc.endsWith(")Z");
    }
    int at = jump;
    while (in.original[at] != before) {
      at--;
    }
    return Type.BOOLEAN_TYPE.equals(typeRead(in, at));
  }

  private void arithmetic(TracedMethod in, int at, int opcode) {
    boolean isBits = opcode >= ISHL;
    int operator = isBits ? Infections.SHIFTS + (opcode - ISHL) / 2 : (opcode - IADD) / 4;
    int kind = isBits ? (opcode - ISHL) % 2 : (opcode - IADD) % 4;
    Type left = Type.getType("IJFD".substring(kind, kind + 1));
    Type[] operands = {left, isBits && operator < Infections.BITWISE ? Type.INT_TYPE : left};
    String name = kind == 0 ? "ints" : kind == 1 ? "longs" : "doubles";
    add(
        in,
        at,
        Operator.ARITHMETIC,
        isBits ? 2 : 4,
        id -> Emit.peek(in.method, operands, hook(name), operator, id));
  }

  private static int replacements(Object constant) {
    if (constant instanceof String) {
      return ((String) constant).isEmpty() ? 0 : 1;
    }
    double value = ((Number) constant).doubleValue();
    if (constant instanceof Integer && (value == 0 || value == 1)) {
      return 1;
    }
    Set<Double> others = new HashSet<>(Arrays.asList(0.0, 1.0, -1.0, value - 1, value + 1));
    others.remove(value);
    return others.size();
  }

  /** The locals in scope, without `this`. With no debug information there are none. */
  private static List<LocalVariableNode> locals(TracedMethod in, int at) {
    List<LocalVariableNode> found = new ArrayList<>();
    InsnList code = in.method.instructions;
    int position = code.indexOf(in.original[at]);
    if (in.method.localVariables != null) {
      for (LocalVariableNode local : in.method.localVariables) {
        if (code.indexOf(local.start) <= position
            && position < code.indexOf(local.end)
            && !local.name.equals("this")) {
          found.add(local);
        }
      }
    }
    return found;
  }

  /** The type of the variable or field that the instruction reads, or null. */
  private static Type typeRead(TracedMethod in, int at) {
    AbstractInsnNode insn = in.original[at];
    int opcode = insn.getOpcode();
    if (opcode == GETFIELD || opcode == GETSTATIC) {
      FieldInsnNode field = (FieldInsnNode) insn;
      return field.name.contains("$") ? null : Type.getType(field.desc);
    } else if (opcode < ILOAD || opcode > ALOAD) {
      return null;
    }
    int slot = ((VarInsnNode) insn).var;
    for (LocalVariableNode local : locals(in, at)) {
      if (local.index == slot) {
        return Type.getType(local.desc);
      }
    }
    int next = (in.method.access & ACC_STATIC) == 0 ? 1 : 0;
    for (Type parameter : Type.getArgumentTypes(in.method.desc)) {
      if (next == slot && parameter.getOpcode(ILOAD) == opcode) {
        return parameter;
      }
      next += parameter.getSize();
    }
    int kind = opcode - ILOAD;
    return opcode == ALOAD ? null : Type.getType("IJFD".substring(kind, kind + 1));
  }

  private static InsnList copyAs(Type type, Type wanted) {
    return Emit.all(new InsnNode(type.getSize() == 2 ? DUP2 : DUP), Emit.widen(type, wanted));
  }

  private void unary(TracedMethod in, int at, Type type) {
    if (type.getSort() == Type.BOOLEAN) {
      always(in, at, Operator.UNARY, 1);
    } else if (type.getSort() < Type.ARRAY) {
      add(
          in,
          at,
          Operator.UNARY,
          1,
          id -> Emit.all(copyAs(type, Type.DOUBLE_TYPE), id, hook("negated")));
      always(in, at, Operator.UNARY, type.getSort() == Type.INT ? 2 : 0);
    }
  }

  private void variables(TracedMethod in, int at, Type type) {
    AbstractInsnNode insn = in.original[at];
    List<InsnList> others = new ArrayList<>();
    for (LocalVariableNode local : locals(in, at)) {
      boolean isItself = insn instanceof VarInsnNode && ((VarInsnNode) insn).var == local.index;
      if (!isItself && local.desc.equals(type.getDescriptor())) {
        others.add(Emit.all(new VarInsnNode(type.getOpcode(ILOAD), local.index)));
      }
    }
    // A constructor cannot read a field before it has called its parent's.
    boolean hasThis = (in.method.access & ACC_STATIC) == 0 && !in.method.name.equals("<init>");
    for (FieldNode field : in.owner.fields) {
      if (hasThis
          && (field.access & (ACC_STATIC | ACC_SYNTHETIC)) == 0
          && field.desc.equals(type.getDescriptor())
          && !(insn instanceof FieldInsnNode && ((FieldInsnNode) insn).name.equals(field.name))) {
        others.add(
            Emit.all(
                new VarInsnNode(ALOAD, 0),
                new FieldInsnNode(GETFIELD, in.owner.name, field.name, field.desc)));
      }
    }
    boolean isReal = type.getSort() == Type.FLOAT || type.getSort() == Type.DOUBLE;
    String name =
        type.getSort() >= Type.ARRAY ? "otherObject" : isReal ? "otherDouble" : "otherLong";
    Type wanted = Type.getArgumentTypes(hook(name).desc)[0];
    for (InsnList other : others) {
      add(
          in,
          at,
          Operator.VARIABLE,
          1,
          id -> Emit.all(copyAs(type, wanted), other, Emit.widen(type, wanted), id, hook(name)));
    }
  }
}
