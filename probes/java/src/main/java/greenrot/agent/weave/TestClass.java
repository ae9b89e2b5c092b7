package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;
import greenrot.agent.record.Trace;
import greenrot.agent.runners.TestMethods;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.BitSet;
import java.util.Collections;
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
import org.objectweb.asm.tree.InnerClassNode;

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
  byte[] instrument(List<Source> candidates, byte[] bytes, boolean isRedefined) throws IOException {
    Source source = origin.nearest(candidates);
    try {
      ClassReader reader = new ClassReader(bytes);
      ClassNode type = read(reader);
      if (!isWritten(type) || isRedefined && Probes.areIn(type)) {
        return null;
      }
      if (source == null) {
        throw new Unwatchable("another file declares the same class, and either may be the one that ran");
      }
      checkAge(source);
      if (!Loaders.seesProbe(loader)) {
        giveUpClass(source, HIDDEN_AGENT);
        return null;
      }
      Loaders.describe(loader);
      if ((type.version & 0xFFFF) < Opcodes.V1_8) {
        trace.facts("old\t" + source.index + "\n");
      }
      return instrument(source, reader, type);
    } catch (Unwatchable e) {
      giveUp(source == null ? candidates : Collections.singletonList(source), e.getMessage());
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      for (Source each : source == null ? candidates : Collections.singletonList(source)) {
        giveUpClass(each, "it could not be instrumented: " + e);
      }
    }
    return null;
  }

  private byte[] instrument(Source source, ClassReader reader, ClassNode first) throws IOException, Unwatchable {
    ClassNode type = first;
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

  /** Mocks and accessors are named after a class of the source, and are not in it. */
  private boolean isWritten(ClassNode type) {
    boolean isInner = false;
    for (InnerClassNode inner : type.innerClasses) {
      isInner |= inner.name.equals(name);
    }
    return (isInner || Session.plan().isTopLevel(name))
        && (type.access & Opcodes.ACC_SYNTHETIC) == 0
        && (type.sourceFile == null || type.sourceFile.endsWith(".java"));
  }

  private void checkAge(Source source) throws Unwatchable {
    long modified = source.file.lastModified();
    if (modified != 0 && modified / 1000 != source.modified / 1000) {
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

  private void giveUp(List<Source> sources, String cause) {
    for (Source source : sources) {
      BitSet all = new BitSet();
      all.set(source.base, source.base + source.points);
      trace.file(source, all);
      trace.unobserved(source.path, cause);
    }
  }

  /** The other classes of its file stay watched. One with no name of its own may be any local one. */
  private void giveUpClass(Source source, String cause) throws IOException {
    BitSet points = new BitSet();
    boolean mayBeLocal = name.matches(".*\\$[0-9].*");
    for (Unit unit : unitsOf(source)) {
      if (unit.isMethod() && (unit.owner.equals(name) || mayBeLocal && unit.owner.isEmpty())) {
        points.set(unit.firstPoint, unit.endPoint);
      }
    }
    // A class with no function in the source is most likely generated, and nothing is lost with it.
    if (!points.isEmpty()) {
      trace.file(source, points);
      trace.unobserved(name.replace('/', '.'), cause);
    }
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
