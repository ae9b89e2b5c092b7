package greenrot.agent.mutate;

import greenrot.agent.record.ChildProcesses;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Carries the agent into the JVMs that tests start, where a function may also run. */
public final class Children {
  /** Before the first test, a child is the build tool's. */
  static volatile boolean areOfTests = System.getenv(Mutation.CHILD_VARIABLE) != null;

  private static final String JDK_TOOL = "javac|javap|javadoc|jar|jcmd|jps|jstack|jmap|keytool|env|printenv";

  private Children() {}

  /** A JVM echoes JAVA_TOOL_OPTIONS, which a test may see, so `java` itself gets an option instead. */
  public static String[] command(String[] command) {
    if (!areOfTests || !programOf(command).equals("java")) {
      return command;
    }
    List<String> words = new ArrayList<>(Arrays.asList(command));
    words.add(1, agentOption());
    return words.toArray(command);
  }

  /** A null environment means the inherited one. */
  public static Map<String, String> environment(String[] command, Map<String, String> given) {
    if (!areOfTests) {
      return given;
    }
    Map<String, String> environment = ChildProcesses.withoutAgent(given == null ? new ProcessBuilder().environment() : given);
    if (programOf(command).matches(JDK_TOOL)) {
      return environment;
    }
    environment.put(Mutation.CHILD_VARIABLE, "1");
    if (System.getenv(Mutation.WORKER_VARIABLE) != null) {
      environment.put(Mutation.WORKER_VARIABLE, System.getenv(Mutation.WORKER_VARIABLE));
    }
    if (!programOf(command).equals("java")) {
      environment.merge(ChildProcesses.VARIABLE, '"' + agentOption() + '"', (users, own) -> users + ' ' + own);
    }
    return environment;
  }

  static String agentOption() {
    return Mutation.read(new File(Mutation.folder, "option"));
  }

  private static String programOf(String[] command) {
    return new File(command[0]).getName();
  }
}
