package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;
import greenrot.agent.record.Trace;
import greenrot.agent.runners.TestMethods;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Instruments one class of test code, and tells the trace what is then watched. */
final class TestClass {
  static final String HIDDEN_AGENT = "its class loader cannot see the agent";

  private static final Map<Source, SoftReference<Unit[]>> UNITS = new ConcurrentHashMap<>();
  private static final Set<Source> ANNOUNCED = ConcurrentHashMap.newKeySet();

  private final ClassLoader loader;
  private final String name;
  private final Origin origin;
  private final Trace trace = Session.trace();

  TestClass(ClassLoader loader, String name, Origin origin) {
    this.loader = loader;
    this.name = name;
    this.origin = origin;
  }

  /** Null leaves the class as it is. */
  byte[] instrument(List<Source> candidates, byte[] bytes) throws IOException {
    Source source = origin.nearest(candidates);
    if (source == null) {
      for (Source candidate : candidates) {
        giveUp(candidate, "another file declares the same class, and either may be the one that ran");
      }
      return null;
    }
    try {
      return instrument(source, bytes);
    } catch (Unwatchable e) {
      giveUp(source, e.getMessage());
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      giveUp(source, "its class could not be instrumented: " + e);
    }
    return null;
  }

  private byte[] instrument(Source source, byte[] bytes) throws IOException, Unwatchable {
    ClassReader reader = new ClassReader(bytes);
    ClassNode type = read(reader);
    // A mocking library's subclass takes the name of its model, and has no source.
    if (type.sourceFile != null ? !type.sourceFile.equals(source.file.getName()) : isGenerated()) {
      return null;
    }
    if ((type.access & Opcodes.ACC_SYNTHETIC) != 0 || Probes.areIn(type)) {
      return null;
    }
    if (!Loaders.seesProbe(loader)) {
      throw new Unwatchable(HIDDEN_AGENT);
    }
    Loaders.describe(loader);
    checkAge(source);
    Unit[] units = unitsOf(source);
    for (Set<String> tooLarge = new HashSet<>(); ; type = read(reader)) {
      ClassWeaver weaver = new ClassWeaver(type, source, units, new Accessors(loader), tooLarge);
      weaver.weave();
      try {
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        byte[] woven = writer.toByteArray();
        announce(source, weaver, tooLarge);
        TestMethods.register(type, source, weaver.methods);
        return woven;
      } catch (MethodTooLargeException e) {
        if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
          throw e;
        }
      }
    }
  }

  /** javac names an inner class `Outer$Name` or `Outer$1`; generators add a second `$` or a mark. */
  private boolean isGenerated() {
    return name.contains("$$") || name.contains("$MockitoMock$") || name.contains("$ByteBuddy$") || name.contains("$auxiliary$");
  }

  private void checkAge(Source source) throws Unwatchable {
    if (source.file.lastModified() / 1000 != source.modified / 1000) {
      throw new Unwatchable("it changed while the tests were being built or run");
    }
    if (!Session.plan().ignoresFileTimes && origin.isOlderThan(source)) {
      throw new Unwatchable("it is newer than its class file; compile the tests again");
    }
  }

  private void announce(Source source, ClassWeaver weaver, Set<String> tooLarge) {
    if (ANNOUNCED.add(source) | !weaver.unwatched.isEmpty()) {
      trace.file(source, weaver.unwatched);
    }
    trace.facts(weaver.facts.append("loaded\t").append(source.index).append('\n'));
    for (String method : tooLarge) {
      String subject = name.replace('/', '.') + "#" + method.substring(0, method.indexOf('('));
      trace.unobserved(subject, "with probes, the method would be too large for the JVM");
    }
  }

  private void giveUp(Source source, String cause) {
    BitSet all = new BitSet();
    all.set(source.base, source.base + source.points);
    trace.file(source, all);
    trace.unobserved(source.path, cause);
  }

  private static ClassNode read(ClassReader reader) {
    ClassNode type = new ClassNode();
    reader.accept(type, ClassReader.EXPAND_FRAMES);
    return type;
  }

  private static Unit[] unitsOf(Source source) throws IOException {
    SoftReference<Unit[]> kept = UNITS.get(source);
    Unit[] units = kept == null ? null : kept.get();
    if (units == null) {
      units = Session.plan().unitsOf(source);
      UNITS.put(source, new SoftReference<>(units));
    }
    return units;
  }
}
