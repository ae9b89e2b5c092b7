package greenrot.worker.describe;

import greenrot.worker.load.ClassPath;
import greenrot.worker.wire.Refusal;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The call graph of the folder or jar that holds the class under test. */
final class CallGraph {
  private static final int MOST_CLASSES = 3000;
  private static final int FARTHEST = 7;

  /** A method, in its class. */
  static final class Site {
    final ClassNode owner;
    final MethodNode method;

    Site(ClassNode owner, MethodNode method) {
      this.owner = owner;
      this.method = method;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Site && ((Site) other).method == method;
    }

    @Override
    public int hashCode() {
      return Objects.hash(owner.name, method.name, method.desc);
    }
  }

  final Map<String, ClassNode> classes = new TreeMap<>();

  /** Callers, keyed by the callee's name and descriptor, then by the class named in the call. */
  private final Map<String, Map<String, List<Site>>> callers = new HashMap<>();

  private final Map<String, Set<String>> used = new HashMap<>();

  CallGraph(ClassPath path, String target) {
    File home = path.entryOf(target);
    Map<String, File> all = path.classes();
    all.values().removeIf(entry -> !entry.equals(home));
    List<String> names = new ArrayList<>(all.keySet());
    names.sort(Names.nearestTo(target));
    for (String name : names.subList(0, Math.min(names.size(), MOST_CLASSES))) {
      try {
        classes.put(name, path.node(name));
      } catch (Refusal unreadable) {
        continue;
      }
    }
    classes.values().forEach(node -> node.methods.forEach(it -> scan(new Site(node, it))));
  }

  private void scan(Site site) {
    for (AbstractInsnNode insn : site.method.instructions) {
      if (insn instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) insn;
        add(site, call.owner, call.name + call.desc);
      } else if (insn.getOpcode() == Opcodes.GETSTATIC) {
        add(site, ((FieldInsnNode) insn).owner, "<clinit>()V");
      } else if (insn instanceof InvokeDynamicInsnNode) {
        for (Object argument : ((InvokeDynamicInsnNode) insn).bsmArgs) {
          if (argument instanceof Handle) {
            Handle body = (Handle) argument;
            add(site, body.getOwner(), body.getName() + body.getDesc());
          }
        }
      }
    }
  }

  private void add(Site caller, String owner, String signature) {
    if (classes.containsKey(owner)) {
      used.computeIfAbsent(caller.owner.name, key -> new LinkedHashSet<>()).add(owner);
      callers
          .computeIfAbsent(signature, key -> new TreeMap<>())
          .computeIfAbsent(owner, key -> new ArrayList<>())
          .add(caller);
    }
  }

  private boolean isBelow(String name, String ancestor) {
    ClassNode node = name == null ? null : classes.get(name);
    return node != null
        && (name.equals(ancestor)
            || isBelow(node.superName, ancestor)
            || node.interfaces.stream().anyMatch(it -> isBelow(it, ancestor)));
  }

  /** The methods that may call this one. */
  List<Site> callersOf(String owner, String name, String descriptor) {
    List<Site> found = new ArrayList<>();
    callers
        .getOrDefault(name + descriptor, Collections.emptyMap())
        .forEach(
            (through, sites) -> {
              boolean isRelated = isBelow(owner, through) || isBelow(through, owner);
              if (through.equals(owner) || isRelated && !name.startsWith("<")) {
                found.addAll(sites);
              }
            });
    return found;
  }

  /** Maps each method that may reach these classes to its distance from them, in calls. */
  Map<Site, Integer> leadingTo(Collection<String> targets) {
    Map<Site, Integer> distances = new LinkedHashMap<>();
    for (String name : targets) {
      ClassNode node = classes.get(name);
      for (MethodNode method : node == null ? Collections.<MethodNode>emptyList() : node.methods) {
        distances.put(new Site(node, method), 0);
      }
    }
    for (Deque<Site> open = new ArrayDeque<>(distances.keySet()); !open.isEmpty(); ) {
      Site callee = open.pop();
      int distance = distances.get(callee) + 1;
      for (Site caller : callersOf(callee.owner.name, callee.method.name, callee.method.desc)) {
        if (distance <= FARTHEST && distances.putIfAbsent(caller, distance) == null) {
          open.add(caller);
        }
      }
    }
    return distances;
  }

  /** These classes and then those that they use, the nearest first. */
  List<ClassNode> usedBy(Collection<String> names, int most) {
    List<String> found = new ArrayList<>(names);
    for (int next = 0; next < found.size() && found.size() < most; next++) {
      for (String name : used.getOrDefault(found.get(next), Collections.emptySet())) {
        if (!found.contains(name)) {
          found.add(name);
        }
      }
    }
    List<ClassNode> nodes = new ArrayList<>();
    found.stream().filter(classes::containsKey).forEach(name -> nodes.add(classes.get(name)));
    return nodes;
  }
}
