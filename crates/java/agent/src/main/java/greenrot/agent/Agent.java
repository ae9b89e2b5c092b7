package greenrot.agent;

import greenrot.agent.weave.Transformer;
import java.io.File;
import java.io.UnsupportedEncodingException;
import java.lang.instrument.Instrumentation;
import java.net.URLDecoder;

/** Starts the probe. It does nothing more until a test class or a test framework loads. */
public final class Agent {
  private static boolean started;

  private Agent() {}

  /** The argument is the run's folder, URL-encoded. */
  public static synchronized void premain(String argument, Instrumentation instrumentation)
      throws UnsupportedEncodingException {
    if (started || argument == null) {
      return;
    }
    File folder = new File(URLDecoder.decode(argument, "UTF-8"));
    // A daemon may outlive the run that gave it the option.
    if (!folder.isDirectory()) {
      return;
    }
    started = true;
    Session.open(folder);
    // Transformers that can retransform run after those that cannot, whatever the order of the
    // agents. JaCoCo's cannot, so it sees the bytes on disk, by which it knows a class.
    instrumentation.addTransformer(new Transformer(), true);
  }
}
