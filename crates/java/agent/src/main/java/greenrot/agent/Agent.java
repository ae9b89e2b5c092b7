package greenrot.agent;

import greenrot.agent.mutate.MutantPlan;
import greenrot.agent.mutate.Mutation;
import greenrot.agent.weave.Transformer;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URLDecoder;

/** Starts the probe. It does nothing more until a test class or a test framework loads. */
public final class Agent {
  private static boolean started;

  private Agent() {}

  /** The argument is the run's folder, URL-encoded. */
  public static synchronized void premain(String argument, Instrumentation instrumentation) throws IOException {
    if (started || argument == null) {
      return;
    }
    File folder = new File(URLDecoder.decode(argument, "UTF-8"));
    // A build daemon may still have the agent's option after the run that set it has ended.
    if (!folder.isDirectory()) {
      return;
    }
    started = true;
    if (new File(folder, MutantPlan.FILE).isFile()) {
      instrumentation.addTransformer(Mutation.start(folder), true);
      return;
    }
    Session.open(folder);
    // Transformers that can retransform run after those that cannot, whatever the agents' order.
    // JaCoCo's cannot, so it still sees the original bytes, by which it identifies a class.
    instrumentation.addTransformer(new Transformer(), true);
  }
}
