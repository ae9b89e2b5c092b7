package greenrot.worker.describe;

import greenrot.worker.weave.ControlFlow;
import greenrot.worker.weave.Emit;
import greenrot.worker.wire.Json;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The literals and the types that some classes name in their code, for static seeding. */
final class Constants {
  private static final int LONGEST = 200;
  private static final String TOKEN = "(?s).{1,16}";
  private static final Pattern COMPARISONS =
      Pattern.compile(
          "(equals|contains|starts|ends|indexOf|lastIndexOf|split|match|consume|expect).*");

  private static final Pattern TAKES_REGEX =
      Pattern.compile("compile|matches|split|replaceAll|replaceFirst");

  private final Set<Long> numbers = new TreeSet<>();
  private final Set<Long> reals = new TreeSet<>();
  private final Set<String> texts = new TreeSet<>();

  /** The types named in casts, `instanceof` and class literals. */
  final Set<String> types = new TreeSet<>();

  /** The characters and short strings that the code compares against. */
  final Set<String> tokens = new TreeSet<>();

  /** The strings that may be regular expressions. */
  final Set<String> patterns = new TreeSet<>();

  void addAll(ClassNode node) {
    node.fields.forEach(field -> add(field.value));
    node.methods.forEach(this::addAll);
  }

  void addAll(MethodNode method) {
    for (AbstractInsnNode insn : method.instructions) {
      add(insn instanceof LdcInsnNode ? ((LdcInsnNode) insn).cst : Emit.constant(insn));
      if (insn.getOpcode() == Opcodes.CHECKCAST || insn.getOpcode() == Opcodes.INSTANCEOF) {
        add(Type.getObjectType(((TypeInsnNode) insn).desc));
      } else if (ControlFlow.isSwitch(insn)) {
        ControlFlow.cases(insn).keySet().forEach(this::add);
        ControlFlow.cases(insn).keySet().forEach(this::addToken);
      } else if (compares(insn)) {
        // The constant may be either operand.
        AbstractInsnNode operand = insn.getPrevious();
        for (int i = 0; i < 2 && operand != null; i++, operand = operand.getPrevious()) {
          addToken(Emit.constant(operand));
        }
      }
      if (insn instanceof MethodInsnNode
          && TAKES_REGEX.matcher(((MethodInsnNode) insn).name).matches()) {
        addPatterns(insn);
      }
    }
  }

  /** Looks two instructions back, as a replacement, flags or a limit may follow the regex. */
  private void addPatterns(AbstractInsnNode call) {
    AbstractInsnNode operand = call.getPrevious();
    for (int left = 2; left > 0 && operand != null; operand = operand.getPrevious()) {
      if (Emit.constant(operand) instanceof String) {
        patterns.add((String) Emit.constant(operand));
      }
      left -= operand.getOpcode() < 0 ? 0 : 1;
    }
  }

  private static boolean compares(AbstractInsnNode insn) {
    return insn.getOpcode() == Opcodes.IF_ICMPEQ
        || insn.getOpcode() == Opcodes.IF_ICMPNE
        || insn instanceof MethodInsnNode
            && COMPARISONS.matcher(((MethodInsnNode) insn).name).matches();
  }

  private void addToken(Object value) {
    int code = value instanceof Integer ? (Integer) value : 0;
    if (code == '\t' || code == '\n' || code >= ' ' && code <= '~') {
      tokens.add(String.valueOf((char) code));
    } else if (value instanceof String && ((String) value).matches(TOKEN)) {
      tokens.add((String) value);
    }
  }

  void add(Object value) {
    if (value instanceof Double || value instanceof Float) {
      reals.add(Double.doubleToLongBits(((Number) value).doubleValue()));
    } else if (value instanceof Number) {
      numbers.add(((Number) value).longValue());
    } else if (value instanceof String && ((String) value).length() <= LONGEST) {
      texts.add((String) value);
    } else if (value instanceof Type && ((Type) value).getSort() == Type.OBJECT) {
      types.add(((Type) value).getInternalName());
    }
  }

  Object describe() {
    return Json.object(
        "numbers", numbers,
        "real_bits", reals,
        "texts", texts,
        "tokens", tokens,
        "patterns", patterns);
  }
}
