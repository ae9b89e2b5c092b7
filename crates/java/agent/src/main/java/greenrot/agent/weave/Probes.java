package greenrot.agent.weave;

import greenrot.agent.plan.Anchor;
import greenrot.agent.plan.LineMark;
import greenrot.agent.plan.Unit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The probe calls to insert into one method. None branches, so the frames stay valid. */
final class Probes implements Opcodes {
  static final String OWNER = "java/greenrot/Probe";

  private static final String THROWABLE = "java/lang/Throwable";
  private static final int EXTRA_STACK = 3;

  private final Code code;
  private final boolean needsFrames;
  private final InsnList[] before;
  private final InsnList handlers = new InsnList();
  private final List<TryCatchBlockNode> guards = new ArrayList<>();
  private final List<TryCatchBlockNode> rethrows = new ArrayList<>();

  Probes(Code code, boolean needsFrames) {
    this.code = code;
    this.needsFrames = needsFrames;
    before = new InsnList[code.instructions.length];
  }

  /** Whether the class is already instrumented, as when another agent redefines it. */
  static boolean areIn(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
        if (node.getOpcode() == INVOKESTATIC && ((MethodInsnNode) node).owner.equals(OWNER)) {
          return true;
        }
      }
    }
    return false;
  }

  void hitBefore(int at, int point) {
    if (point >= 0) {
      call(listBefore(at), point, "hit", "(I)V");
    }
  }

  /** Hits a point at `start`, and earlier too if operands spill: only a late hit is unsafe. */
  void hitFrom(int start, Anchor anchor, int point) {
    hitBefore(start, point);
    int earlier = start;
    while (anchor.spills && earlier > 0 && anchor.firstLine <= code.lines[earlier - 1] && code.lines[earlier - 1] <= anchor.lastLine) {
      earlier--;
    }
    if (earlier < start) {
      hitBefore(earlier, point);
    }
  }

  /** Hits the mark's point wherever one of its lines starts. Returns whether any has code. */
  boolean hitOnLines(LineMark mark) {
    boolean placed = false;
    for (int at = code.lineStarts.nextSetBit(0); at >= 0 && at < before.length; at = code.lineStarts.nextSetBit(at + 1)) {
      if (mark.firstLine <= code.lines[at] && code.lines[at] <= mark.lastLine) {
        hitBefore(at, mark.point);
        placed = true;
      }
    }
    return placed;
  }

  /** `at` is the instruction at which an `assert` reads `$assertionsDisabled`. */
  void keywordBefore(int at, int point) {
    if (point >= 0) {
      listBefore(at).add(code.instructions[at].clone(null));
      call(listBefore(at), point, "keyword", "(ZI)V");
    }
  }

  /**
   * Gives one instruction a handler that reports what it throws, and rethrows it. The handler sits
   * at the method's end, and is itself covered by each `try` that covers the instruction.
   */
  void watchFailure(int at, int site) {
    // In a constructor, a frame would have to say whether `this` is initialized yet.
    if (at < 0 || code.method.name.equals(Unit.CONSTRUCTOR)) {
      return;
    }
    List<TryCatchBlockNode> around = new ArrayList<>();
    for (TryCatchBlockNode block : code.method.tryCatchBlocks) {
      if (code.indexOf(block.start) <= at && at < code.indexOf(block.end)) {
        around.add(block);
      }
    }
    Object[] locals = HandlerFrames.localsFor(around);
    if (locals == null) {
      return;
    }
    TryCatchBlockNode guard = new TryCatchBlockNode(new LabelNode(), new LabelNode(), new LabelNode(), null);
    code.method.instructions.insertBefore(code.instructions[at], guard.start);
    code.method.instructions.insert(code.instructions[at], guard.end);
    guards.add(guard);
    handlers.add(guard.handler);
    if (needsFrames) {
      handlers.add(new FrameNode(F_NEW, locals.length, locals, 1, new Object[] {THROWABLE}));
    }
    call(handlers, site, "threw", "(L" + THROWABLE + ";I)L" + THROWABLE + ";");
    handlers.add(new InsnNode(ATHROW));
    LabelNode end = new LabelNode();
    handlers.add(end);
    for (TryCatchBlockNode block : around) {
      rethrows.add(new TryCatchBlockNode(guard.handler, end, block.handler, block.type));
    }
  }

  /** `at` is a call whose result is dropped. Only a boolean is of interest. */
  void lookAtResult(int at, int point) {
    if (point >= 0 && ((MethodInsnNode) code.instructions[at]).desc.endsWith(")Z")) {
      InsnList look = new InsnList();
      look.add(new InsnNode(DUP));
      call(look, point, "dropped", "(ZI)V");
      code.method.instructions.insert(code.instructions[at], look);
    }
  }

  /** `at` is the first instruction of a handler. */
  void lookAtCaught(int at, int point) {
    if (point >= 0) {
      lookAtException(listBefore(at), point);
    }
  }

  /** Comes after `insert`. The handler is the method's last, so it sees only what leaves it. */
  void lookAtEscaping(int point) {
    if (point < 0) {
      return;
    }
    TryCatchBlockNode whole = new TryCatchBlockNode(new LabelNode(), new LabelNode(), null, null);
    whole.handler = whole.end;
    InsnList instructions = code.method.instructions;
    instructions.insert(whole.start);
    instructions.add(whole.end);
    if (needsFrames) {
      instructions.add(new FrameNode(F_NEW, 0, new Object[0], 1, new Object[] {THROWABLE}));
    }
    lookAtException(instructions, point);
    instructions.add(new InsnNode(ATHROW));
    code.method.tryCatchBlocks.add(whole);
  }

  private static void lookAtException(InsnList list, int point) {
    list.add(new InsnNode(DUP));
    call(list, point, "expected", "(L" + THROWABLE + ";I)V");
  }

  void insert() {
    MethodNode method = code.method;
    for (int at = 0; at < before.length; at++) {
      if (before[at] != null) {
        if (code.instructions[at].getOpcode() == NEW) {
          before[at].add(relabel(code.instructions[at]));
        }
        method.instructions.insertBefore(code.instructions[at], before[at]);
      }
    }
    method.instructions.add(handlers);
    method.tryCatchBlocks.addAll(0, guards);
    method.tryCatchBlocks.addAll(rethrows);
    method.maxStack += EXTRA_STACK;
  }

  /** Gives a `new` a fresh label after the probes, as frames identify its object by that label. */
  private LabelNode relabel(AbstractInsnNode creation) {
    LabelNode fresh = new LabelNode();
    for (AbstractInsnNode old = creation.getPrevious(); old != null && old.getOpcode() < 0; old = old.getPrevious()) {
      for (AbstractInsnNode node = creation; old instanceof LabelNode && node != null; node = node.getNext()) {
        if (node instanceof FrameNode) {
          Collections.replaceAll(((FrameNode) node).stack, old, fresh);
          Collections.replaceAll(((FrameNode) node).local, old, fresh);
        }
      }
    }
    return fresh;
  }

  private InsnList listBefore(int at) {
    if (before[at] == null) {
      before[at] = new InsnList();
    }
    return before[at];
  }

  private static void call(InsnList list, int point, String name, String descriptor) {
    list.add(point <= Short.MAX_VALUE ? new IntInsnNode(SIPUSH, point) : new LdcInsnNode(point));
    list.add(new MethodInsnNode(INVOKESTATIC, OWNER, name, descriptor, false));
  }
}
