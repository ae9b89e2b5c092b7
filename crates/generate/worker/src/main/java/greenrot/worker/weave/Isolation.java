package greenrot.worker.weave;

import greenrot.worker.guard.Host;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Statics;
import greenrot.worker.probe.Trace;
import greenrot.worker.probe.World;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Instruments every user class with fuel, static state tracking and the simulated clock. */
public final class Isolation implements Opcodes {
  private static final List<String> REPLACED =
      Arrays.asList(
          "java/lang/System.currentTimeMillis",
          "java/lang/System.nanoTime",
          "java/lang/Math.random",
          "java/lang/StrictMath.random",
          "java/util/UUID.randomUUID");
  private static final List<String> SETTINGS =
      Arrays.asList(
          "java/lang/System.setProperty",
          "java/lang/System.clearProperty",
          "java/lang/System.setProperties",
          "java/lang/System.setIn",
          "java/lang/System.setOut",
          "java/lang/System.setErr",
          "java/util/Locale.setDefault",
          "java/util/TimeZone.setDefault");

  /** JDK calls whose single argument says how many elements to allocate. */
  private static final Pattern SIZED =
      Pattern.compile(
          "java/(lang/StringBu\\w+|util/(ArrayList|ArrayDeque|Vector|Hashtable|\\w*Hash(Map|Set))"
              + "|io/\\w+(Writer|OutputStream))\\.(<init>|setLength|ensureCapacity)"
              + "|java/nio/\\w+\\.allocate\\w*|java/lang/String\\.repeat");

  /** Calls that reveal the host. Only user code is stopped, as the JDK makes them too. */
  private static final Pattern ABOUT_THE_HOST =
      Pattern.compile(
          "java/net/(InetAddress.getLocalHost|NetworkInterface)|java/lang/ProcessHandle.Info"
              + "|java/lang/management/RuntimeMXBean.getName|com/sun/security/auth/module/"
              + "|java/nio/file/(Files.getOwner|attribute/(User|Group)Principal.|FileStore)");

  private Isolation() {}

  /** A class that cannot be woven runs as it is, with the watchdog as its only bound. */
  public static byte[] weave(byte[] original) {
    try {
      ClassNode node = new ClassNode();
      new ClassReader(original).accept(node, 0);
      node.methods.forEach(method -> weave(method, false));
      return bytesOf(node);
    } catch (RuntimeException tooLargeOrTooNew) {
      return original;
    }
  }

  static byte[] bytesOf(ClassNode node) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    return writer.toByteArray();
  }

  static void weave(MethodNode method, boolean isTraced) {
    InsnList code = method.instructions;
    if (code.size() == 0) {
      return;
    }
    boolean isInitialiser = method.name.equals("<clinit>");
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode insn : code.toArray()) {
      int opcode = insn.getOpcode();
      if (insn instanceof LabelNode) {
        passed.add((LabelNode) insn);
      } else if (insn instanceof JumpInsnNode && passed.contains(((JumpInsnNode) insn).label)) {
        code.insertBefore(insn, Emit.call(Fuel.class, "step"));
      } else if (opcode == NEWARRAY || opcode == ANEWARRAY) {
        code.insertBefore(insn, Emit.all(new InsnNode(DUP), Emit.call(Fuel.class, "allocate")));
      } else if (opcode == ATHROW) {
        String hook = insn.getPrevious() instanceof MethodInsnNode ? "throwing" : "rethrowing";
        code.insertBefore(insn, Emit.all(new InsnNode(DUP), Emit.call(Trace.class, hook)));
      } else if (opcode == GETSTATIC || opcode == PUTSTATIC) {
        FieldInsnNode field = (FieldInsnNode) insn;
        if (!field.owner.startsWith("java/") && !field.name.startsWith("$")) {
          int id = Statics.idOf(field.owner, field.name);
          code.insertBefore(insn, Emit.all(id, Emit.call(Statics.class, "use")));
        }
      } else if (insn instanceof MethodInsnNode) {
        chargeForMemory(code, (MethodInsnNode) insn);
        weaveCall(code, (MethodInsnNode) insn);
      } else if (opcode == RETURN && isInitialiser) {
        code.insertBefore(insn, Emit.call(Statics.class, "endInitialiser"));
      }
    }
    if (isInitialiser) {
      code.insert(Emit.call(Statics.class, "beginInitialiser"));
    } else if ((method.access & ACC_BRIDGE) == 0) {
      code.insert(Emit.call(Fuel.class, isTraced ? "step" : "enter"));
    }
  }

  /** Charges fuel for JDK calls that allocate, since a single one can fill the heap. */
  private static void chargeForMemory(InsnList code, MethodInsnNode call) {
    if (!call.owner.startsWith("java/")) {
      return;
    }
    if (call.desc.startsWith("(I)") && SIZED.matcher(call.owner + "." + call.name).matches()) {
      code.insertBefore(call, Emit.all(new InsnNode(DUP), Emit.call(Fuel.class, "allocate")));
    } else if (call.name.equals("append") && call.desc.startsWith("(Ljava/lang/String;)")) {
      code.insertBefore(call, Emit.all(new InsnNode(DUP), Emit.call(Fuel.class, "copy")));
    } else if (call.owner.startsWith("java/lang/String") && call.desc.endsWith("/String;")) {
      code.insert(call, Emit.all(new InsnNode(DUP), Emit.call(Fuel.class, "copy")));
    }
  }

  private static void weaveCall(InsnList code, MethodInsnNode call) {
    String name = call.owner + "." + call.name;
    if (REPLACED.contains(name)) {
      code.set(call, Emit.call(World.class, call.name));
    } else if (ABOUT_THE_HOST.matcher(name).lookingAt()) {
      code.insertBefore(call, Emit.call(Host.class, "look"));
    } else if (SETTINGS.contains(name)) {
      code.insertBefore(call, Emit.call(Statics.class, "useSettings"));
    } else if (name.equals("java/util/Random.<init>") && call.desc.equals("()V")) {
      code.insertBefore(call, Emit.call(World.class, "seed"));
      call.desc = "(J)V";
    } else if (call.owner.startsWith("java/") && call.owner.endsWith("Random")
        || name.equals("java/util/Collections.shuffle")) {
      code.insertBefore(call, Emit.call(World.class, "consult"));
    }
  }
}
