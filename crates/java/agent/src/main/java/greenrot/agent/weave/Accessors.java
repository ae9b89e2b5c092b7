package greenrot.agent.weave;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Sees through the `access$000` methods by which an inner class calls a private or protected one. */
final class Accessors {
  private final ClassLoader loader;
  private final Map<String, ClassNode> classes = new HashMap<>();

  Accessors(ClassLoader loader) {
    this.loader = loader;
  }

  /** The call as the source has it. */
  MethodInsnNode target(MethodInsnNode call) {
    if (!call.name.startsWith("access$")) {
      return call;
    }
    for (MethodNode accessor : classNamed(call.owner).methods) {
      // javac ends the name in 00 for a plain use and in 01 for one through `super`.
      if (accessor.name.equals(call.name) && (call.name.endsWith("0") || call.name.endsWith("1"))) {
        for (AbstractInsnNode instruction : accessor.instructions) {
          if (instruction instanceof MethodInsnNode && !((MethodInsnNode) instruction).name.equals("$jacocoInit")) {
            return (MethodInsnNode) instruction;
          }
        }
      }
    }
    return call;
  }

  private ClassNode classNamed(String name) {
    ClassNode type = classes.get(name);
    if (type == null) {
      type = new ClassNode();
      try (InputStream in = loader.getResourceAsStream(name + ".class")) {
        new ClassReader(in).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      classes.put(name, type);
    }
    return type;
  }
}
