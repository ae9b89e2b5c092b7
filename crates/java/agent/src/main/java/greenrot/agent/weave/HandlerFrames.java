package greenrot.agent.weave;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Derives an added handler's stack map frame from existing frames, without loading classes. */
final class HandlerFrames {
  private HandlerFrames() {}

  /**
   * The locals that satisfy all these handlers, or null if they disagree. Any instruction that they
   * all cover has these locals, as the verifier demands.
   */
  static Object[] localsFor(List<TryCatchBlockNode> blocks) {
    List<Object> slots = new ArrayList<>();
    for (TryCatchBlockNode block : blocks) {
      int slot = 0;
      for (Object type : localsAt(block)) {
        while (slots.size() < slot + size(type)) {
          slots.add(Opcodes.TOP);
        }
        if (slots.get(slot).equals(Opcodes.TOP)) {
          slots.set(slot, type);
        } else if (!type.equals(Opcodes.TOP) && !type.equals(slots.get(slot))) {
          return null;
        }
        slot += size(type);
      }
    }
    List<Object> locals = new ArrayList<>();
    for (int slot = 0; slot < slots.size(); slot += size(slots.get(slot))) {
      if (slots.get(slot) instanceof AbstractInsnNode) {
        // An object under construction, which a switch expression has set aside.
        return null;
      }
      locals.add(slots.get(slot));
    }
    return locals.toArray();
  }

  private static List<Object> localsAt(TryCatchBlockNode block) {
    for (AbstractInsnNode node = block.handler; node != null && node.getOpcode() < 0; node = node.getNext()) {
      if (node instanceof FrameNode) {
        return ((FrameNode) node).local;
      }
    }
    return new ArrayList<>();
  }

  private static int size(Object type) {
    return type.equals(Opcodes.LONG) || type.equals(Opcodes.DOUBLE) ? 2 : 1;
  }
}
