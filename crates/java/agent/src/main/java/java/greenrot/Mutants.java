package java.greenrot;

import greenrot.agent.jit.DontInline;
import greenrot.agent.jit.DontInlineOn8;
import greenrot.agent.mutate.Children;
import greenrot.agent.mutate.Mutation;
import greenrot.agent.runners.Runner;
import java.util.Map;

/** The entry points of code that `mutate` has instrumented. It is beside {@link Probe} for the same reason. */
public final class Mutants {
  /** For each function, whether its next call is of interest. */
  public static final boolean[] FLAGS = new boolean[Mutation.plan().count];

  private Mutants() {}

  /** Gives the position of the replacement that is on, or -1 for the function's own body. */
  public static int enter(int function) {
    return FLAGS[function] ? flagged(function) : -1;
  }

  /** A test framework reports something; `runner` is a position in {@link Runner#ALL}. */
  public static void event(int runner, String method, Object reporter, Object[] arguments)
      throws ReflectiveOperationException {
    if (Mutation.cases != null) {
      Runner.ALL[runner].handle(Mutation.cases, method, reporter, arguments);
    }
  }

  public static Map<String, String> child(String[] command, Map<String, String> environment) {
    return Children.environment(command, environment);
  }

  public static String[] command(String[] command) {
    return Children.command(command);
  }

  @DontInline
  @DontInlineOn8
  private static int flagged(int function) {
    return Mutation.switches.enter(function);
  }
}
