package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Source;
import greenrot.agent.runners.Runner;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.List;

/** Picks the few classes that are instrumented: test code, and the frameworks' reporting. */
public final class Transformer implements ClassFileTransformer {
  private static final int PROCESS_START = -1;

  @Override
  public byte[] transform(
      final ClassLoader loader, final String name, final Class<?> redefined, final ProtectionDomain domain, final byte[] bytes) {
    if (name == null) {
      return null;
    }
    if (loader == null) {
      return !Loaders.IN_MAVEN && name.equals("java/lang/ProcessImpl") ? hooked(PROCESS_START, bytes) : null;
    }
    if (Loaders.isMavensOwn(loader)) {
      return null;
    }
    if (name.startsWith("org/junit/") || name.startsWith("junit/") || name.startsWith("org/testng/")) {
      for (int runner = 0; runner < Runner.ALL.length; runner++) {
        if (Runner.ALL[runner].classes.contains(name)) {
          if (Loaders.seesProbe(loader)) {
            return hooked(runner, bytes);
          }
          Session.trace().unobserved(name.replace('/', '.'), TestClass.HIDDEN_AGENT);
        }
      }
    }
    final List<Source> sources = Session.plan().sourcesOf(name);
    if (sources == null) {
      return null;
    }
    return Session.privileged(new Session.IoAction<byte[]>() {
      @Override
      public byte[] perform() throws IOException {
        return new TestClass(loader, name, new Origin(domain, name)).instrument(sources, bytes, redefined != null);
      }
    });
  }

  /** `hook` is a position in {@link Runner#ALL}, or {@link #PROCESS_START}. */
  private static byte[] hooked(final int hook, final byte[] bytes) {
    return Session.privileged(new PrivilegedAction<byte[]>() {
      @Override
      public byte[] run() {
        WovenCache cache = new WovenCache(-1, bytes);
        Woven woven = cache.load();
        if (woven == null) {
          woven = new Woven();
          woven.bytes = hook == PROCESS_START
              ? Hooks.intoProcessStart(Probes.OWNER, bytes)
              : Hooks.intoReporter(Probes.OWNER, hook, bytes);
          cache.store(woven);
        }
        return woven.bytes;
      }
    });
  }
}
