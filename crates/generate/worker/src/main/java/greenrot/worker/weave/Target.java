package greenrot.worker.weave;

import greenrot.worker.load.ClassPath;
import greenrot.worker.probe.Outputs;
import greenrot.worker.probe.Probes;
import greenrot.worker.probe.SpecialValues;
import greenrot.worker.wire.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The class under test and the classes inside it, woven with the probes of every criterion. */
public final class Target implements Opcodes {
  public final String name;
  public final Probes probes;
  public final boolean isInternal;

  /** Whether the class uses reflection. */
  public final boolean reflects;

  /** The instrumented bytecode, keyed by internal class name. */
  public final Map<String, byte[]> woven = new TreeMap<>();

  private final List<TracedMethod> methods = new ArrayList<>();

  public Target(ClassPath path, String className, Collection<String> criteria) {
    name = className.replace('.', '/');
    probes = new Probes(criteria);
    Map<String, ClassNode> nodes = classesOf(path, name);
    if (!nodes.containsKey(name)) {
      throw new Refusal("there is no class `" + className + "` on the classpath");
    }
    isInternal = isInternal(nodes.get(name));
    for (ClassNode node : nodes.values()) {
      for (MethodNode method : node.methods) {
        if (isWritten(node, method)) {
          methods.add(new TracedMethod(node, method, probes));
        }
      }
    }
    reflects = methods.stream().flatMap(it -> Stream.of(it.original)).anyMatch(Target::reflects);
    linkPrivateCalls();
    Getters getters = new Getters(path);
    Map<Integer, Integer> lines = new HashMap<>();
    Set<MethodNode> traced = new HashSet<>();
    for (TracedMethod method : methods) {
      if (probes.wants("mcdc")) {
        Decisions.addGoals(method, probes);
      }
      method.weave(lines);
      traced.add(method.method);
      if (isCallable(method)) {
        addCallGoals(method.routine, getters);
        // A caller can hide a branch's effect, and `branch` still covers indirect calls.
        method.routine.needsDirectCall |= probes.wants("branch");
      }
    }
    if (probes.wants("entry-point") && isInternal) {
      probes.addEntryTwins();
    }
    if (probes.wants("weak-mutation")) {
      WeakMutants.weave(methods, probes);
    }
    for (ClassNode node : nodes.values()) {
      node.methods.forEach(method -> Isolation.weave(method, traced.contains(method)));
      try {
        woven.put(node.name, Isolation.bytesOf(node));
      } catch (MethodTooLargeException | ClassTooLargeException error) {
        throw new Refusal(
            "`" + className + "` is too large for its probes; try fewer criteria: " + error);
      }
    }
  }

  /** Parses the class and the classes inside it. */
  static Map<String, ClassNode> classesOf(ClassPath path, String name) {
    Map<String, ClassNode> nodes = new TreeMap<>();
    collect(path, name, name, nodes);
    return nodes;
  }

  private static void collect(
      ClassPath path, String name, String each, Map<String, ClassNode> nodes) {
    ClassNode node = nodes.containsKey(each) ? null : path.node(each);
    if (node == null || (node.access & ACC_SYNTHETIC) != 0) {
      return;
    }
    nodes.put(each, node);
    for (InnerClassNode inner : node.innerClasses) {
      if (inner.name.startsWith(name + "$")) {
        collect(path, name, inner.name, nodes);
      }
    }
  }

  /** Whether the class is not public, or is in an `internal` or `impl` package. */
  public static boolean isInternal(ClassNode node) {
    return (node.access & ACC_PUBLIC) == 0 || node.name.matches("(.*/)?(internal|impl)/.*");
  }

  private static boolean reflects(AbstractInsnNode insn) {
    MethodInsnNode call = insn instanceof MethodInsnNode ? (MethodInsnNode) insn : null;
    return call != null
        && (call.desc.contains("Ljava/lang/reflect/") || call.name.matches("(get|is)Annotation.*"));
  }

  /** Whether the method is neither compiler-generated nor a one-time initialiser. */
  public static boolean isWritten(ClassNode node, MethodNode method) {
    boolean isEnums =
        (node.access & ACC_ENUM) != 0
            && (method.name.equals("<init>")
                || method.name.equals("values") && method.desc.startsWith("()")
                || method.name.equals("valueOf") && method.desc.startsWith("(Ljava/lang/String;)"));
    return method.instructions.size() > 0
        && !isEnums
        && !method.name.equals("<clinit>")
        && ((method.access & ACC_SYNTHETIC) == 0 || method.name.startsWith("lambda$"));
  }

  /** Makes a private method's entry depend on the branches that control its call sites. */
  private void linkPrivateCalls() {
    Map<String, TracedMethod> hidden = new HashMap<>();
    for (TracedMethod method : methods) {
      if ((method.method.access & ACC_PRIVATE) != 0) {
        hidden.put(method.owner.name + method.method.name + method.method.desc, method);
      }
    }
    for (TracedMethod caller : methods) {
      for (AbstractInsnNode insn : caller.original) {
        if (insn instanceof MethodInsnNode) {
          MethodInsnNode call = (MethodInsnNode) insn;
          TracedMethod callee = hidden.get(call.owner + call.name + call.desc);
          if (callee != null && callee != caller) {
            probes.addParents(callee.routine.entry, caller.flow.parentsOf(insn));
          }
        }
      }
    }
  }

  private boolean isCallable(TracedMethod traced) {
    if ((traced.method.access & ACC_PRIVATE) != 0
        || traced.method.name.equals("<init>") && (traced.owner.access & ACC_ABSTRACT) != 0) {
      return false;
    }
    for (InnerClassNode inner : traced.owner.innerClasses) {
      boolean encloses = (traced.owner.name + "$").startsWith(inner.name + "$");
      if (encloses && (inner.outerName == null || (inner.access & ACC_PRIVATE) != 0)) {
        return false;
      }
    }
    return true;
  }

  private void addCallGoals(Probes.Routine routine, Getters getters) {
    Set<Integer> none = Collections.emptySet();
    if (probes.wants("method")) {
      routine.called = probes.add(routine, "method", none);
    }
    if (probes.wants("method-no-exception")) {
      routine.returned = probes.add(routine, "method-no-exception", none);
    }
    if (probes.wants("special-value")) {
      routine.specials = new SpecialValues(probes, routine);
    }
    Type result = Type.getReturnType(routine.descriptor);
    if (probes.wants("output")
        && result.getSort() != Type.VOID
        && !routine.name.equals("hashCode")) {
      routine.outputs = new Outputs(result, getters.of(result));
      routine.outputs.register(probes, routine);
    }
  }
}
