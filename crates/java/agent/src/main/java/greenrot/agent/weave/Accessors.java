package greenrot.agent.weave;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Resolves the synthetic `access$000` methods through which inner classes call private ones. */
final class Accessors {
  private final ClassLoader loader;
  private final Map<String, ClassNode> classes = new HashMap<>();

  Accessors(ClassLoader loader) {
    this.loader = loader;
  }

  /** Returns the call that the source makes, looking through an accessor if there is one. */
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

  /** Reads the class file of the type with this descriptor, and loads nothing. */
  boolean isEnum(String descriptor) {
    if (!descriptor.startsWith("L") || descriptor.startsWith("Ljava/")) {
      return false;
    }
    try (InputStream in = loader.getResourceAsStream(descriptor.substring(1, descriptor.length() - 1) + ".class")) {
      return in != null && (new ClassReader(in).getAccess() & Opcodes.ACC_ENUM) != 0;
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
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
