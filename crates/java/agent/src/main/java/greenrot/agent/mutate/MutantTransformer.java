package greenrot.agent.mutate;

import greenrot.agent.runners.Runner;
import greenrot.agent.weave.Hooks;
import greenrot.agent.weave.Loaders;
import greenrot.agent.weave.Origin;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Set;

/** Instruments the production classes, the frameworks' reporting, and the start of a process. */
final class MutantTransformer implements ClassFileTransformer {
  static final String OWNER = "java/greenrot/Mutants";

  private static final String[] FRAMEWORKS = {"org/junit/", "junit/", "org/testng/", "org/opentest4j/"};

  /** Null outside the first run. */
  private final Survey survey;
  /** If this is not empty, no other function will ever be replaced in this JVM. */
  private final Set<Integer> only;

  MutantTransformer(Survey survey, Set<Integer> only) {
    this.survey = survey;
    this.only = only;
    if (!Loaders.IN_MAVEN) {
      Mutation.plan();
    }
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (name == null || loader == null) {
      return !Loaders.IN_MAVEN && "java/lang/ProcessImpl".equals(name) ? Hooks.intoProcessStart(OWNER, bytes) : null;
    }
    if (Loaders.isMavensOwn(loader)) {
      return null;
    }
    if (survey == null && only.isEmpty() && name.equals(DiscoveryCache.CLASS) && loader == ClassLoader.getSystemClassLoader()) {
      return DiscoveryCache.into(bytes);
    }
    for (String prefix : FRAMEWORKS) {
      if (survey != null && name.startsWith(prefix)) {
        survey.host.noteFramework(Origin.locationOf(domain));
      }
    }
    for (int runner = 0; runner < Runner.ALL.length; runner++) {
      if (Runner.ALL[runner].classes.contains(name) && Loaders.seesProbe(loader)) {
        return Hooks.intoReporter(OWNER, runner, bytes);
      }
    }
    return Mutation.plan().hasPackageOf(name) ? withSwitches(loader, new Origin(domain, name), bytes) : null;
  }

  private byte[] withSwitches(ClassLoader loader, Origin origin, byte[] bytes) {
    ProductionClass subject = new ProductionClass(bytes, origin);
    if (!subject.hasAnyOf(only)) {
      return null;
    }
    byte[] changed = null;
    String why = "its class loader keeps the agent out";
    if (Loaders.seesProbe(loader)) {
      try {
        changed = subject.instrument();
        why = "its compiled class does not match its source; build the project again";
      } catch (RuntimeException e) {
        why = "the agent cannot instrument its class: " + e;
      }
    }
    if (survey != null) {
      survey.loaded(changed == null ? Collections.<Integer>emptyList() : subject.switched, subject.declared(), why);
    }
    return changed;
  }
}
