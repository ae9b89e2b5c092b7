package greenrot.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A {@code greenrot check --hosted} process, which waits while Maven runs the tests.
 * `src/cli/hosted.rs` describes the protocol. If Maven dies, the pipe closes and greenrot exits.
 */
final class Handover {
  static final int CLEAN = 0;
  static final int FINDINGS = 1;

  private static final String READY = "greenrot-hosted ";
  private static final String VERSION = "1";
  private static final int PATIENCE_SECONDS = 5;

  /** The option that starts the agent, in double quotes. */
  final String jvmOption;
  /** The lines that greenrot has printed for the user. */
  final List<String> output = new ArrayList<>();

  private final Process process;
  private final BufferedReader lines;
  private final File traces;

  Handover(String program, Path top, List<String> options, List<String> rerun) throws IOException {
    List<String> command = new ArrayList<>(Arrays.asList(program, "check", "--hosted"));
    command.addAll(options);
    command.add("--");
    command.addAll(rerun);
    process = new ProcessBuilder(command).directory(top.toFile()).redirectErrorStream(true).start();
    lines = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    String line = lines.readLine();
    for (; line != null && !line.startsWith(READY); line = lines.readLine()) {
      output.add(line);
    }
    if (line != null && !line.equals(READY + VERSION)) {
      abandon();
      throw new IOException(program + " is from another release of greenrot than the plug-in");
    }
    jvmOption = lines.readLine();
    String folder = lines.readLine();
    if (folder == null) {
      abandon();
      throw new IOException(output.isEmpty() ? program + " ended without a message" : String.join("\n", output));
    }
    traces = new File(folder);
  }

  /** Whether any JVM has loaded a test class or a test framework. */
  boolean sawTests() {
    String[] files = traces.list();
    return files == null || files.length > 0;
  }

  /** Has greenrot judge the run, and returns its exit code. */
  int judge() throws IOException {
    try (OutputStream input = process.getOutputStream()) {
      input.write("judge\n".getBytes(UTF_8));
    }
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      output.add(line);
    }
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the build was interrupted");
    }
  }

  /** Ends greenrot without a verdict. The project's last run stays as it was. */
  void abandon() {
    try {
      process.getOutputStream().close();
      process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException alreadyEnded) {
      // Closing the pipe fails only if nobody reads it any more.
    } finally {
      process.destroy();
    }
  }
}
