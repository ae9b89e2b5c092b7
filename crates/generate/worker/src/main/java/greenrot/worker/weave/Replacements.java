package greenrot.worker.weave;

import greenrot.worker.probe.Occurrences;
import greenrot.worker.probe.Probes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Gives `pattern` goals to the calls that replace in a string, or split one. */
final class Replacements {
  private Replacements() {}

  static void addGoals(TracedMethod traced, MethodInsnNode call, Probes probes) {
    String hook = hookOf(call);
    if (hook == null) {
      return;
    }
    int id = probes.all.size();
    for (int goal = 0; goal < Occurrences.GOALS; goal++) {
      probes.add(traced.routine, "pattern", traced.flow.parentsOf(call));
    }
    Type[] operands = Type.getArgumentTypes("(L" + call.owner + ";" + call.desc.substring(1));
    traced.method.instructions.insertBefore(
        call, Emit.peek(traced.method, operands, Emit.call(Occurrences.class, hook), id));
  }

  /** The hook in {@link Occurrences} for this call, or null. */
  private static String hookOf(MethodInsnNode call) {
    if (!call.owner.equals("java/lang/String")) {
      return null;
    } else if (call.name.equals("replace")) {
      return call.desc.startsWith("(C") ? "character" : "text";
    }
    return call.name.matches("replaceAll|replaceFirst|split") ? "regex" : null;
  }
}
