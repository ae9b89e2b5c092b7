package greenrot.agent.record;

import java.util.Map;

/** Keeps the agent out of the processes that tests start. */
public final class ChildProcesses {
  public static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  private static final String OWN_OPTION = " ?\"-javaagent:[^\"]*greenrot-agent\\.jar=[^\"]*\"";
  private static final String JVM = "(?s)(.*[/\\\\ ])?(javaw?|mvnw?|gradlew?)(\\.exe|\\.cmd|\\.bat)?( .*)?";

  private ChildProcesses() {}

  /**
   * Returns the child's environment without the agent's option. A JVM echoes JAVA_TOOL_OPTIONS to
   * stderr, which a test may compare. A null environment means the inherited one.
   */
  public static Map<String, String> starting(String[] command, Map<String, String> environment) {
    boolean isJvm = false;
    for (String word : command) {
      isJvm |= word.matches(JVM);
    }
    if (!Recorder.noteChild(isJvm)) {
      return environment;
    }
    return withoutAgent(environment);
  }

  public static Map<String, String> withoutAgent(Map<String, String> environment) {
    Map<String, String> changed = environment == null ? new ProcessBuilder().environment() : environment;
    String options = changed.get(VARIABLE);
    String users = options == null ? null : options.replaceAll(OWN_OPTION, "");
    if (users == null || users.equals(options)) {
      return environment;
    }
    if (users.isEmpty()) {
      changed.remove(VARIABLE);
    } else {
      changed.put(VARIABLE, users);
    }
    return changed;
  }
}
