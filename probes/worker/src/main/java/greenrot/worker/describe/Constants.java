package greenrot.worker.describe;

import greenrot.worker.weave.Emit;
import greenrot.worker.wire.Json;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The literals and the types that some classes name in their code, for static seeding. */
final class Constants {
  private static final int LONGEST = 200;

  private final Set<Long> numbers = new TreeSet<>();
  private final Set<Long> reals = new TreeSet<>();
  private final Set<String> texts = new TreeSet<>();
  /** From casts, `instanceof` and class literals. */
  final Set<String> types = new TreeSet<>();

  void addAll(ClassNode node) {
    node.fields.forEach(field -> add(field.value));
    for (MethodNode method : node.methods) {
      for (AbstractInsnNode insn : method.instructions) {
        add(insn instanceof LdcInsnNode ? ((LdcInsnNode) insn).cst : Emit.constant(insn));
        if (insn.getOpcode() == Opcodes.CHECKCAST || insn.getOpcode() == Opcodes.INSTANCEOF) {
          add(Type.getObjectType(((TypeInsnNode) insn).desc));
        } else if (insn instanceof LookupSwitchInsnNode) {
          ((LookupSwitchInsnNode) insn).keys.forEach(this::add);
        } else if (insn instanceof TableSwitchInsnNode) {
          TableSwitchInsnNode table = (TableSwitchInsnNode) insn;
          for (int i = 0; i < table.labels.size(); i++) {
            add(table.labels.get(i) == table.dflt ? null : (Object) (table.min + i));
          }
        }
      }
    }
  }

  private void add(Object value) {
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
    return Json.object("numbers", numbers, "real_bits", reals, "texts", texts);
  }
}
