package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;
import greenrot.agent.record.Facts;
import greenrot.agent.record.Trace;
import greenrot.agent.runners.TestMethods;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Instruments one class of test code, and tells the trace what is then watched. */
final class TestClass {
  static final String HIDDEN_AGENT = "its class loader cannot see the agent";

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

  /** Returns the instrumented bytes, or null to leave the class as it is. */
  byte[] instrument(List<Source> candidates, byte[] bytes, boolean isRedefined) throws IOException {
    Source source = origin.nearest(candidates);
    if (source != null && !source.wasRead()) {
      TestMethods.registerUnwatched(name, source);
      trace.facts(Facts.loaded(source.index, false));
      return null;
    }
    try {
      WovenCache cache = source == null ? null : new WovenCache(source.index, bytes);
      Woven woven = cache == null ? null : cache.load();
      Weaving weaving = woven == null ? new Weaving(bytes) : null;
      if (weaving != null && !weaving.isWritten()) {
        // Only real inner classes are cached: a mock's name changes each run, and would fill it.
        if (cache != null && weaving.isInner()) {
          cache.store(new Woven());
        }
        return null;
      }
      if (weaving == null ? woven.methods == null : isRedefined && weaving.hasProbes()) {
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
      if (weaving != null) {
        woven = weaving.weave(source, loader);
        cache.store(woven);
      }
      announce(source, woven);
      return woven.bytes;
    } catch (Unwatchable e) {
      giveUp(source == null ? candidates : Collections.singletonList(source), e.getMessage());
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      for (Source each : source == null ? candidates : Collections.singletonList(source)) {
        giveUpClass(each, "it could not be instrumented: " + e);
      }
    }
    return null;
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

  private void announce(Source source, Woven woven) {
    if (ANNOUNCED.add(source) | !woven.unwatched.isEmpty()) {
      trace.file(source, woven.unwatched);
    }
    trace.facts(woven.facts);
    for (String method : woven.tooLarge) {
      trace.unobserved(source, name.replace('/', '.') + "#" + method, "with probes, the method would be too large for the JVM");
    }
    woven.methods.register(name, source);
  }

  private void giveUp(List<Source> sources, String cause) {
    for (Source source : sources) {
      BitSet all = new BitSet();
      all.set(source.base, source.base + source.points);
      trace.file(source, all);
      trace.unobserved(source, source.path, cause);
      TestMethods.registerUnwatched(name, source);
    }
  }

  /** Marks only this class as unwatched or, if it is local, all the file's local classes. */
  private void giveUpClass(Source source, String cause) throws IOException {
    BitSet points = new BitSet();
    boolean hasSites = false;
    boolean mayBeLocal = name.matches(".*\\$[0-9].*");
    for (Unit unit : Session.plan().unitsOf(source)) {
      if (unit.isMethod() && (unit.owner.equals(name) || mayBeLocal && unit.owner.isEmpty())) {
        points.set(unit.firstPoint, unit.endPoint);
        hasSites |= unit.anchors.length > 0;
      }
    }
    // A class with no function in the source is most likely generated, and nothing is lost with it.
    if (!points.isEmpty()) {
      trace.file(source, points);
      // It is harmless without sites: tests of class loaders load fixtures that check nothing.
      trace.unobserved(source, name.replace('/', '.'), cause, !hasSites);
      TestMethods.registerUnwatched(name, source);
    }
  }
}
