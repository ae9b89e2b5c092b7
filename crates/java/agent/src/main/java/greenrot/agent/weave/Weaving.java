package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;
import greenrot.agent.record.Facts;
import greenrot.agent.runners.TestMethods;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Instruments one class's bytes, without writing anything to the trace. */
final class Weaving {
  private final ClassReader reader;
  private ClassNode type;

  Weaving(byte[] bytes) {
    reader = new ClassReader(bytes);
    read();
  }

  /** Whether the class is in the source. Mocks and accessors only borrow a source class's name. */
  boolean isWritten() {
    return (isInner() || Session.plan().isTopLevel(type.name))
        && (type.access & Opcodes.ACC_SYNTHETIC) == 0
        && (type.sourceFile == null || type.sourceFile.endsWith(".java"));
  }

  /** Whether the class lists itself as an inner class, which real ones do and mocks do not. */
  boolean isInner() {
    for (InnerClassNode inner : type.innerClasses) {
      if (inner.name.equals(type.name)) {
        return true;
      }
    }
    return false;
  }

  boolean hasProbes() {
    return Probes.areIn(type);
  }

  Woven weave(Source source, ClassLoader loader) throws IOException, Unwatchable {
    Unit[] units = Session.plan().unitsOf(source);
    for (Set<String> tooLarge = new HashSet<>(); ; read()) {
      Woven woven = new Woven();
      ClassWeaver weaver = new ClassWeaver(type, source, units, new Accessors(loader), tooLarge, woven);
      weaver.weave();
      try {
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        woven.bytes = writer.toByteArray();
      } catch (MethodTooLargeException e) {
        if (tooLarge.add(e.getMethodName() + e.getDescriptor())) {
          continue;
        }
        throw e;
      }
      for (String method : tooLarge) {
        woven.tooLarge.add(method.substring(0, method.indexOf('(')));
      }
      woven.facts.append(Facts.loaded(source.index, (type.version & 0xFFFF) < Opcodes.V1_8));
      woven.methods = methods(weaver.methods);
      return woven;
    }
  }

  private TestMethods methods(Map<MethodNode, Unit> units) {
    TestMethods methods = new TestMethods(type.superName, type.interfaces);
    for (MethodNode method : type.methods) {
      if ((method.access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ABSTRACT)) == 0) {
        Unit unit = units.get(method);
        methods.add(method.name, parametersOf(method.desc), unit == null ? -1 : unit.index, unit == null ? -1 : unit.entry);
      }
    }
    return methods;
  }

  private void read() {
    type = new ClassNode();
    reader.accept(type, ClassReader.EXPAND_FRAMES);
  }

  /** The comma-separated parameter types, spelled as by `Class.getName`. */
  private static String parametersOf(String descriptor) {
    StringBuilder names = new StringBuilder();
    for (Type type : Type.getArgumentTypes(descriptor)) {
      names.append(names.length() == 0 ? "" : ",");
      names.append(type.getSort() == Type.ARRAY ? type.getDescriptor().replace('/', '.') : type.getClassName());
    }
    return names.toString();
  }
}
