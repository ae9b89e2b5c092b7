package greenrot.agent.weave;

import greenrot.agent.Session;
import greenrot.agent.plan.Source;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.List;

/** Picks the few classes that are instrumented: test code, and the frameworks' reporting. */
public final class Transformer implements ClassFileTransformer {
  private static final String MAVEN_REALM = "org.codehaus.plexus.classworlds.realm.ClassRealm";

  private final boolean inMaven = System.getProperty("classworlds.conf") != null;

  @Override
  public byte[] transform(
      final ClassLoader loader, final String name, final Class<?> redefined, final ProtectionDomain domain, final byte[] bytes) {
    if (name == null) {
      return null;
    }
    if (loader == null) {
      return !inMaven && name.equals("java/lang/ProcessImpl") ? Hooks.intoProcessStart(bytes) : null;
    }
    if (isMavensOwn(loader)) {
      return null;
    }
    if (name.startsWith("org/junit/") || name.startsWith("junit/") || name.startsWith("org/testng/")) {
      byte[] hooked = Hooks.intoFramework(loader, name, bytes);
      if (hooked != null) {
        return hooked;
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

  /** Maven starts while the plan is still being written, and must not wait for it. */
  private boolean isMavensOwn(ClassLoader loader) {
    return inMaven && (loader.getClass().getName().equals(MAVEN_REALM) || loader == ClassLoader.getSystemClassLoader());
  }
}
