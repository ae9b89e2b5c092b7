package greenrot.worker.weave;

import greenrot.worker.load.ClassPath;
import greenrot.worker.probe.Trace;
import greenrot.worker.wire.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The class under test with all its mutants woven in, each behind a switch, so that trying a mutant
 * loads no class. Every JVM numbers the mutants the same way.
 */
public final class Schemata implements Opcodes {
  /** How many of the operators apply to a method. */
  enum Extent {
    ALL,
    /** Only the mutants of what the method returns and stores. */
    EFFECTS,
    NONE
  }

  /** The bytecode, keyed by internal class name. */
  public final Map<String, byte[]> woven = new TreeMap<>();

  public final List<Mutant> mutants = new ArrayList<>();

  private final ClassPath path;
  private final Map<String, String> parents = new HashMap<>();

  /** The methods that were too large for all their mutants. */
  private final Map<String, Extent> reduced = new HashMap<>();

  public Schemata(ClassPath path, String className) {
    this.path = path;
    String name = className.replace('.', '/');
    while (true) {
      try {
        weave(name);
        verify();
        return;
      } catch (MethodTooLargeException large) {
        String key = large.getClassName() + large.getMethodName() + large.getDescriptor();
        if (reduced.put(key, reduced.containsKey(key) ? Extent.NONE : Extent.EFFECTS)
            == Extent.NONE) {
          throw refusal(className, large);
        }
      } catch (ClassTooLargeException | VerifyError unusable) {
        throw refusal(className, unusable);
      }
    }
  }

  private static Refusal refusal(String className, Throwable cause) {
    String reason = cause.toString().split("\\R")[0];
    return new Refusal(
        "`" + className + "` cannot be mutated, which --exhaustive does not need: " + reason);
  }

  private void weave(String name) {
    mutants.clear();
    int routine = 0;
    for (ClassNode node : Target.classesOf(path, name).values()) {
      for (MethodNode method : node.methods) {
        if (Target.isWritten(node, method)) {
          int first = mutants.size();
          boolean isGenerated = isGenerated(node, method);
          new Mutations(method, routine, mutants).weave(extent(node, method));
          mutants.subList(first, mutants.size()).forEach(it -> it.isGenerated = isGenerated);
          method.instructions.insert(Emit.all(routine++, Emit.call(Trace.class, "enter")));
        }
      }
      boolean hasFrames = (node.version & 0xffff) > V1_6;
      ClassWriter writer =
          new ClassWriter(hasFrames ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS) {
            @Override
            protected String getCommonSuperClass(String first, String second) {
              List<String> common = ancestors(first);
              common.retainAll(ancestors(second));
              return common.get(0);
            }
          };
      // Java 6 classes may lack frames, and then the JVM verifies them without.
      node.methods.stream().filter(it -> !hasFrames).forEach(Schemata::dropFrames);
      node.accept(writer);
      woven.put(node.name, writer.toByteArray());
    }
  }

  private static void dropFrames(MethodNode method) {
    Arrays.stream(method.instructions.toArray())
        .filter(it -> it instanceof FrameNode)
        .forEach(method.instructions::remove);
  }

  private Extent extent(ClassNode node, MethodNode method) {
    boolean isBoilerplate = method.name.matches("equals|canEqual|hashCode|toString");
    Extent usual =
        !isGenerated(node, method) ? Extent.ALL : isBoilerplate ? Extent.NONE : Extent.EFFECTS;
    return reduced.getOrDefault(node.name + method.name + method.desc, usual);
  }

  /** Whether Lombok, another processor or the compiler of a record wrote the method. */
  private static boolean isGenerated(ClassNode node, MethodNode method) {
    boolean isOfLombok =
        method.name.matches("equals|hashCode|canEqual")
            && node.methods.stream().anyMatch(it -> it.name.equals("canEqual"));
    boolean isOfRecord =
        Arrays.stream(method.instructions.toArray())
            .filter(it -> it instanceof InvokeDynamicInsnNode)
            .anyMatch(it -> ((InvokeDynamicInsnNode) it).bsm.getOwner().endsWith("/ObjectMethods"));
    return isOfLombok
        || isOfRecord
        || isMarked(method.invisibleAnnotations)
        || isMarked(node.invisibleAnnotations);
  }

  private static boolean isMarked(List<AnnotationNode> annotations) {
    return annotations != null
        && annotations.stream().anyMatch(it -> it.desc.contains("Generated"));
  }

  /** The class and its superclasses, nearest first. */
  private List<String> ancestors(String name) {
    List<String> all = new ArrayList<>();
    for (String each = name; each != null; each = parents.computeIfAbsent(each, this::parentOf)) {
      all.add(each);
    }
    return all;
  }

  private String parentOf(String name) {
    byte[] bytes = path.bytes(name);
    if (bytes != null) {
      return new ClassReader(bytes).getSuperName();
    }
    try {
      ClassLoader jdk = ClassLoader.getSystemClassLoader();
      Class<?> parent = Class.forName(name.replace('/', '.'), false, jdk).getSuperclass();
      if (parent != null) {
        return parent.getName().replace('.', '/');
      }
    } catch (ClassNotFoundException missing) {
      // The JVM will not need to know more about a class that it cannot load either.
    }
    return name.equals("java/lang/Object") ? null : "java/lang/Object";
  }

  /** Links the classes, since a mutant that fails verification would seem to be killed by all. */
  private void verify() {
    try (URLClassLoader loader =
        new URLClassLoader(path.urls(), ClassLoader.getSystemClassLoader().getParent()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = path.bytes(name.replace('.', '/'));
            bytes = woven.getOrDefault(name.replace('.', '/'), bytes);
            if (bytes == null) {
              throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
          }
        }) {
      for (String name : woven.keySet()) {
        Class.forName(name.replace('/', '.'), false, loader).getDeclaredMethods();
      }
    } catch (ClassNotFoundException | NoClassDefFoundError missing) {
      throw new Refusal("a class is not on the classpath: " + missing.getMessage());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public List<Object> describe() {
    return mutants.stream().map(Mutant::describe).collect(Collectors.toList());
  }

  /** The classes with the instrumentation that every class has in a search. */
  public Map<String, byte[]> isolated() {
    Map<String, byte[]> isolated = new TreeMap<>();
    woven.forEach(
        (name, bytes) -> {
          ClassNode node = new ClassNode();
          new ClassReader(bytes).accept(node, 0);
          node.methods.forEach(it -> Isolation.weave(it, Target.isWritten(node, it)));
          try {
            isolated.put(name, Isolation.bytesOf(node));
          } catch (MethodTooLargeException | ClassTooLargeException large) {
            throw refusal(name.replace('/', '.'), large);
          }
        });
    return isolated;
  }
}
