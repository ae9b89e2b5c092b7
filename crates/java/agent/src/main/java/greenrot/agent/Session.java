package greenrot.agent;

import greenrot.agent.plan.Plan;
import greenrot.agent.record.Recorder;
import greenrot.agent.record.Trace;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.AccessController;
import java.security.PrivilegedAction;

/** This JVM's plan and trace. The plan is read, and the trace opened, on first use. */
public final class Session {
  private static File folder;
  private static Plan plan;
  private static Trace trace;

  private Session() {}

  static void open(File runFolder) {
    folder = runFolder;
  }

  public static synchronized Plan plan() {
    if (plan == null) {
      plan = privileged(new IoAction<Plan>() {
        @Override
        public Plan perform() throws IOException {
          return Plan.await(folder);
        }
      });
    }
    return plan;
  }

  public static synchronized Trace trace() {
    if (trace == null) {
      final Plan read = plan();
      trace = privileged(new IoAction<Trace>() {
        @Override
        public Trace perform() throws IOException {
          return new Trace(read.traces, folder);
        }
      });
      Recorder.open(trace);
    }
    return trace;
  }

  /** Runs with the agent's own rights, as a test may have installed a security manager. */
  @SuppressWarnings("removal")
  public static <T> T privileged(PrivilegedAction<T> action) {
    return AccessController.doPrivileged(action);
  }

  /** A privileged action that may throw an {@link IOException}. */
  public abstract static class IoAction<T> implements PrivilegedAction<T> {
    protected IoAction() {}

    public abstract T perform() throws IOException;

    @Override
    public final T run() {
      try {
        return perform();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
