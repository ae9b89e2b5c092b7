package greenrot.agent.mutate;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import greenrot.agent.record.ChildProcesses;
import greenrot.agent.runners.Case;
import greenrot.agent.weave.Loaders;
import greenrot.agent.weave.Origin;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Works out the command that starts a worker like this test JVM, without the build tool. */
final class Host {
  /** The options of the build tool's own launcher, and of tools that a worker does not need. */
  private static final String UNWANTED = "(?s)-javaagent:.*(greenrot-agent|jacoco).*|-agentlib:jdwp.*|-Xrunjdwp.*"
      + "|--(module-path|patch-module|add-reads|add-modules)=.*|-Djdk\\.module\\..*|-Dclassworlds\\.conf=.*"
      + "|-Djava\\.security\\.manager=.*gradle.*|-D(java\\.class\\.path|sun\\.java\\.command)=.*"
      + "|-Dsurefire\\.(real|test)\\.class\\.path=.*|-Dorg\\.gradle\\.(test|internal)\\.worker.*";

  /** A worker ends before the optimizing compiler pays off. */
  private static final List<String> QUICK_START = Arrays.asList("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");
  /** Each core has a worker, and memory that is used again is cheaper than new memory. */
  private static final List<String> SMALL_HEAP = Arrays.asList("-XX:+UseSerialGC", "-Xmn48m");

  private final Properties atStart = (Properties) System.getProperties().clone();
  private final Set<File> frameworks = Collections.synchronizedSet(new LinkedHashSet<File>());
  private volatile Properties beforeTests;

  /** A class of a test framework is loading from here. A build tool adds some of those by itself. */
  void noteFramework(File location) {
    if (beforeTests == null) {
      beforeTests = (Properties) System.getProperties().clone();
    }
    if (location != null) {
      frameworks.add(location);
    }
  }

  /** Must be called on the thread that starts the first test. */
  JsonObject describe(Case first) {
    List<String> command = new ArrayList<>();
    command.add(new File(System.getProperty("java.home"), "bin/java").getPath());
    command.addAll(QUICK_START);
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    for (Map.Entry<Object, Object> property : new TreeMap<>(changedProperties()).entrySet()) {
      command.add("-D" + property.getKey() + "=" + property.getValue());
    }
    command.removeIf(option -> option.matches(UNWANTED));
    if (command.stream().noneMatch(option -> option.matches("-XX:[+]Use.*GC|-XX:.*NewSize.*|-Xmn.*|-Xmx\\d{1,2}[mM]"))) {
      command.addAll(1, SMALL_HEAP);
    }
    if (hasAssertions(first)) {
      command.add(1, "-ea");
    }
    command.addAll(Arrays.asList(Children.agentOption(), "-cp", classPath(), Worker.class.getName()));
    JsonObject variables = new JsonObject();
    System.getenv().forEach(variables::add);
    // The JVM counts these among its arguments.
    variables.remove(ChildProcesses.VARIABLE).remove("JDK_JAVA_OPTIONS").remove("_JAVA_OPTIONS");
    String dir = atStart.getProperty("user.dir");
    return new JsonObject()
        .add("type", "host")
        .add("name", UUID.nameUUIDFromBytes((dir + command).getBytes(StandardCharsets.UTF_8)).toString())
        .add("command", Json.array(command.toArray(new String[0])))
        .add("dir", dir)
        .add("env", variables)
        .add("temp_option", "-Djava.io.tmpdir=");
  }

  private Map<Object, Object> changedProperties() {
    Map<Object, Object> changed = new HashMap<>(beforeTests);
    changed.entrySet().removeAll(atStart.entrySet());
    return changed;
  }

  /** Surefire switches them on for its class loader, and not with an option. */
  private static boolean hasAssertions(Case test) {
    try {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      return test.className != null && Class.forName(test.className, false, loader).desiredAssertionStatus();
    } catch (ClassNotFoundException e) {
      return true;
    }
  }

  /** A worker has no modules, so the module path joins the class path. */
  private String classPath() {
    Set<String> entries = new LinkedHashSet<>();
    for (String property : new String[] {"surefire.test.class.path", "java.class.path", "jdk.module.path"}) {
      boolean isMavens = Loaders.IN_MAVEN && property.equals("java.class.path");
      entries.addAll(Arrays.asList(beforeTests.getProperty(isMavens ? "" : property, "").split(File.pathSeparator)));
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    for (; loader instanceof URLClassLoader && loader != ClassLoader.getSystemClassLoader(); loader = loader.getParent()) {
      for (URL url : ((URLClassLoader) loader).getURLs()) {
        entries.add(Origin.fileOf(url).getPath());
      }
    }
    for (File location : frameworks.toArray(new File[0])) {
      entries.add(location.getPath());
    }
    entries.remove("");
    return String.join(File.pathSeparator, entries);
  }
}
