package greenrot.worker.weave;

import greenrot.worker.probe.Switch;
import greenrot.worker.weave.Mutant.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Weaves the mutants of one method. Most real faults are omissions, so beside the usual operators
 * there are those that leave out a condition, a call, a case or an assignment.
 */
final class Mutations implements Opcodes {
  private static final Pattern LOGGERS = Pattern.compile(".*/(\\w*Logger|Log)");

  /** For each arithmetic instruction on ints, its replacement. Other types follow in order. */
  private static final int[][] ARITHMETIC = {
    {IADD, ISUB, 4}, {ISUB, IADD, 4}, {IMUL, IDIV, 4}, {IDIV, IMUL, 4}, {IREM, IMUL, 4},
    {ISHL, ISHR, 2}, {ISHR, ISHL, 2}, {IUSHR, ISHL, 2}, {IAND, IOR, 2}, {IOR, IAND, 2},
    {IXOR, IAND, 2}
  };

  private final MethodNode method;
  private final int routine;
  private final List<Mutant> mutants;
  private final AbstractInsnNode[] original;
  private final Map<AbstractInsnNode, Integer> positions = new HashMap<>();
  private int line;

  Mutations(MethodNode method, int routine, List<Mutant> mutants) {
    this.method = method;
    this.routine = routine;
    this.mutants = mutants;
    original = method.instructions.toArray();
    Arrays.stream(original).forEach(insn -> positions.put(insn, positions.size()));
  }

  void weave(Schemata.Extent extent) {
    if (extent == Schemata.Extent.NONE) {
      return;
    }
    Set<AbstractInsnNode> quiet = messages();
    Map<LabelNode, String> handlers = new HashMap<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      handlers.put(block.handler, block.type);
    }
    String caught = null;
    boolean isFirst = !method.name.equals("<init>");
    for (int at = 0; at < original.length; at++) {
      AbstractInsnNode insn = original[at];
      caught = handlers.getOrDefault(insn, caught);
      line = insn instanceof LineNumberNode ? ((LineNumberNode) insn).line : line;
      if (insn.getOpcode() < 0) {
        continue;
      }
      if (isFirst) {
        Type result = Type.getReturnType(method.desc);
        InsnList leave = Emit.all(Defaults.of(result), new InsnNode(result.getOpcode(IRETURN)));
        method.instructions.insert(guarded(Operator.BODY, "", leave));
        isFirst = false;
      }
      if (caught != null && extent == Schemata.Extent.ALL && !quiet.contains(insn)) {
        String name = caught.substring(caught.lastIndexOf('/') + 1);
        InsnList rethrow = guarded(Operator.HANDLER, name, Emit.all(new InsnNode(ATHROW)));
        method.instructions.insertBefore(insn, rethrow);
      }
      caught = null;
      mutateEffect(at);
      if (extent == Schemata.Extent.ALL && !quiet.contains(insn)) {
        mutateLogic(at);
      }
    }
  }

  /** The instructions that only build a message: those of a logging statement, or of a `throw`. */
  private Set<AbstractInsnNode> messages() {
    Set<AbstractInsnNode> quiet = new HashSet<>();
    List<AbstractInsnNode> statement = new ArrayList<>();
    for (AbstractInsnNode insn : original) {
      if (insn instanceof LineNumberNode || insn instanceof JumpInsnNode) {
        statement.clear();
      } else if (insn.getOpcode() < ISTORE || insn.getOpcode() > ASTORE) {
        statement.add(insn);
      }
      if (isLogging(insn) || insn.getOpcode() == ATHROW) {
        quiet.addAll(statement);
      }
    }
    return quiet;
  }

  private static boolean isLogging(AbstractInsnNode insn) {
    return insn instanceof MethodInsnNode
        && LOGGERS.matcher(((MethodInsnNode) insn).owner).matches();
  }

  private void mutateEffect(int at) {
    AbstractInsnNode insn = original[at];
    int opcode = insn.getOpcode();
    if (opcode >= IRETURN && opcode <= ARETURN) {
      Type result = Type.getReturnType(method.desc);
      for (InsnList other : Defaults.besides(result, original[at - 1])) {
        InsnList swap = Emit.all(pop(result), other);
        method.instructions.insertBefore(insn, guarded(Operator.RESULT, "", swap));
      }
    } else if (opcode == PUTFIELD || opcode == PUTSTATIC) {
      FieldInsnNode field = (FieldInsnNode) insn;
      if (!field.name.contains("$")) {
        InsnList skip = pop(Type.getType(field.desc));
        skip.add(opcode == PUTFIELD ? pop(Type.INT_TYPE) : new InsnList());
        replace(insn, Operator.ASSIGNMENT, field.name, skip);
      }
    }
  }

  private void mutateLogic(int at) {
    AbstractInsnNode insn = original[at];
    int opcode = insn.getOpcode();
    if (insn instanceof JumpInsnNode && opcode != GOTO && opcode != JSR) {
      condition((JumpInsnNode) insn, neighbour(at, -1));
    } else if (ControlFlow.isSwitch(insn)) {
      cases(insn);
    } else if (insn instanceof MethodInsnNode && !((MethodInsnNode) insn).name.equals("<init>")) {
      call((MethodInsnNode) insn, neighbour(at, 1));
    } else if (opcode >= ISTORE && opcode <= ASTORE) {
      store((VarInsnNode) insn, at);
    } else if (opcode == IINC) {
      IincInsnNode step = (IincInsnNode) insn;
      replace(insn, Operator.ARITHMETIC, "", Emit.all(new IincInsnNode(step.var, -step.incr)));
    } else if (opcode >= INEG && opcode <= DNEG) {
      replace(insn, Operator.ARITHMETIC, "", new InsnList());
    } else if (Emit.constant(insn) != null) {
      constant(at);
    }
    if (opcode == LADD || opcode == LMUL) {
      InsnList overflow = Emit.all(new InsnNode(opcode), new InsnNode(L2I), new InsnNode(I2L));
      replace(insn, Operator.OVERFLOW, "", overflow);
    }
    for (int[] row : ARITHMETIC) {
      if (opcode >= row[0] && opcode < row[0] + row[2]) {
        replace(insn, Operator.ARITHMETIC, "", Emit.all(new InsnNode(opcode - row[0] + row[1])));
      }
    }
  }

  private void condition(JumpInsnNode jump, AbstractInsnNode before) {
    boolean isAssert =
        before instanceof FieldInsnNode && ((FieldInsnNode) before).name.startsWith("$assertions");
    if (isAssert || isLogging(before)) {
      return;
    }
    int opcode = jump.getOpcode();
    boolean onObjects = opcode >= IF_ACMPEQ;
    int first =
        opcode >= IFNULL ? IFNULL : onObjects ? IF_ACMPEQ : opcode > IFLE ? IF_ICMPEQ : IFEQ;
    int relation = opcode - first;
    String subject = first == IFNULL ? "null" : "";
    int id = add(Operator.BRANCH, subject);
    add(Operator.BRANCH, subject);
    add(Operator.NEGATION, "");
    if (relation >= IFLT - IFEQ) {
      add(Operator.BOUNDARY, "");
    }
    InsnList code = new InsnList();
    if (first == IFEQ || first == IFNULL) {
      code.add(new InsnNode(onObjects ? ACONST_NULL : ICONST_0));
    }
    code.add(Emit.all(relation, id, Emit.call(Switch.class, onObjects ? "references" : "ints")));
    method.instructions.insertBefore(jump, code);
    jump.setOpcode(IFNE);
  }

  private void cases(AbstractInsnNode insn) {
    Set<Integer> keys = ControlFlow.cases(insn).keySet();
    int unmatched = Integer.MIN_VALUE;
    while (keys.contains(unmatched)) {
      unmatched++;
    }
    for (int key : keys) {
      InsnList hook =
          Emit.all(key, unmatched, add(Operator.CASE, ""), Emit.call(Switch.class, "select"));
      method.instructions.insertBefore(insn, hook);
    }
  }

  /** Leaves out a call that is made for its effect, or gives an operand as its result. */
  private void call(MethodInsnNode call, AbstractInsnNode next) {
    List<Type> operands = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(call.desc)));
    if (call.getOpcode() != INVOKESTATIC) {
      operands.add(0, Type.getObjectType(call.owner));
    }
    Type result = Type.getReturnType(call.desc);
    boolean isDropped =
        result.getSort() == Type.VOID || next.getOpcode() == POP || next.getOpcode() == POP2;
    boolean passesFirst = !isDropped && !operands.isEmpty() && operands.get(0).equals(result);
    boolean passesOnly =
        !isDropped
            && call.getOpcode() != INVOKESTATIC
            && operands.size() == 2
            && operands.get(1).equals(result)
            && result.getSize() == 1
            && !result.getClassName().equals("java.lang.Object");
    InsnList skip = new InsnList();
    if (isDropped || passesFirst) {
      for (int i = operands.size() - 1; i >= (passesFirst ? 1 : 0); i--) {
        skip.add(pop(operands.get(i)));
      }
      skip.add(isDropped ? Defaults.zero(result) : new InsnList());
    } else if (passesOnly) {
      skip = Emit.all(new InsnNode(SWAP), new InsnNode(POP));
    } else {
      return;
    }
    if (!call.name.contains("$")) {
      replace(call, isDropped ? Operator.CALL : Operator.BYPASS, call.name, skip);
    }
  }

  /** Leaves out an assignment to a local variable that has a value already. */
  private void store(VarInsnNode insn, int at) {
    if (method.localVariables == null) {
      return;
    }
    for (LocalVariableNode local : method.localVariables) {
      if (local.index == insn.var
          && positions.get(local.start) < at
          && at < positions.get(local.end)
          && Type.getType(local.desc).getOpcode(ISTORE) == insn.getOpcode()
          && wasStored(insn.var, positions.get(local.start))) {
        replace(insn, Operator.ASSIGNMENT, local.name, pop(Type.getType(local.desc)));
        return;
      }
    }
  }

  /** Whether a variable's scope opens with a value in it, which not every compiler ensures. */
  private boolean wasStored(int slot, int start) {
    AbstractInsnNode before = neighbour(start, -1);
    return before == null
        || before.getOpcode() >= ISTORE
            && before.getOpcode() <= ASTORE
            && ((VarInsnNode) before).var == slot;
  }

  private void constant(int at) {
    AbstractInsnNode insn = original[at];
    AbstractInsnNode before = neighbour(at, -1);
    int next = neighbour(at, 1).getOpcode();
    boolean isIndex = before != null && before.getOpcode() == DUP;
    boolean isVerdict = next == IRETURN && method.desc.endsWith(")Z");
    if (isIndex || isVerdict || next == NEWARRAY || next == ANEWARRAY) {
      return;
    }
    Object value = Emit.constant(insn);
    if (value instanceof String) {
      value = ((String) value).isEmpty() ? "?" : "";
    } else if (value instanceof Integer) {
      value = value.equals(1) ? 0 : (Integer) value + 1;
    } else if (value instanceof Long) {
      value = (Long) value + 1;
    } else if (value instanceof Float || insn.getOpcode() <= FCONST_2) {
      value = ((Number) value).floatValue() + 1;
    } else {
      value = (Double) value + 1;
    }
    replace(insn, Operator.CONSTANT, "", Emit.all(new LdcInsnNode(value)));
  }

  /** The real instruction before or after this position, or null. */
  private AbstractInsnNode neighbour(int at, int step) {
    for (at += step; at >= 0 && at < original.length; at += step) {
      if (original[at].getOpcode() >= 0) {
        return original[at];
      }
    }
    return null;
  }

  private static InsnList pop(Type type) {
    return Emit.all(new InsnNode(type.getSize() == 2 ? POP2 : POP));
  }

  private int add(Operator operator, String subject) {
    mutants.add(new Mutant(routine, line, operator, subject));
    return mutants.size() - 1;
  }

  /** Code that runs only while a new mutant is on. */
  private InsnList guarded(Operator operator, String subject, InsnList code) {
    LabelNode end = new LabelNode();
    int id = add(operator, subject);
    return Emit.all(id, Emit.call(Switch.class, "isOn"), new JumpInsnNode(IFEQ, end), code, end);
  }

  private void replace(AbstractInsnNode insn, Operator operator, String subject, InsnList code) {
    LabelNode after = new LabelNode();
    code.add(new JumpInsnNode(GOTO, after));
    method.instructions.insertBefore(insn, guarded(operator, subject, code));
    method.instructions.insert(insn, after);
  }
}
