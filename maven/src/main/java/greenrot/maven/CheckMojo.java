package greenrot.maven;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/**
 * Fails the build on rotten green tests. It judges all modules together, in the last one to reach
 * this goal. Paths are relative to the top folder of the build.
 */
@Mojo(name = CheckMojo.GOAL, defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends AbstractMojo {
  static final String GOAL = "check";

  /** Reports only the findings that this baseline does not hold. */
  @Parameter(property = "greenrot.baseline")
  private String baseline;

  /** Accepts today's findings, by writing them to this baseline. */
  @Parameter(property = "greenrot.writeBaseline")
  private String writeBaseline;

  /** Reports all findings, although a baseline is configured. */
  @Parameter(property = "greenrot.noBaseline")
  private boolean noBaseline;

  /** The lowest level of finding that fails the build: error (the default), warning, note or never. */
  @Parameter(property = "greenrot.failOn")
  private String failOn;

  /** The format of the report, such as html, sarif or junit. */
  @Parameter(property = "greenrot.format")
  private String format;

  /** Writes the report to this file, and only its summary to the log. */
  @Parameter(property = "greenrot.output")
  private String output;

  /** Also saves the run to this file, for merging. */
  @Parameter(property = "greenrot.save")
  private String save;

  /** Also shows the notes, and everything that was not observed. */
  @Parameter(property = "greenrot.notes")
  private boolean notes;

  /** Leaves the module's tests unchecked. */
  @Parameter(property = "greenrot.skip")
  boolean skip;

  /** A greenrot binary to run instead of the one that the plug-in carries. */
  @Parameter(property = "greenrot.executable")
  String executable;

  /** What {@link Extension} has this goal do. It is null if Maven has not loaded the extension. */
  Action action;

  interface Action {
    void run() throws MojoExecutionException, MojoFailureException;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (action == null) {
      throw new MojoExecutionException(
          "greenrot could not watch the tests: add <extensions>true</extensions> to its <plugin> element");
    }
    action.run();
  }

  /** The options for {@code greenrot check}. */
  List<String> options() {
    List<String> options = new ArrayList<>();
    // Writing a baseline must work before the one that the POM names exists.
    add(options, "--baseline", noBaseline || writeBaseline != null ? null : baseline);
    add(options, "--write-baseline", writeBaseline);
    add(options, "--fail-on", failOn);
    add(options, "--format", format);
    add(options, "--output", output);
    add(options, "--save", save);
    if (noBaseline && writeBaseline == null) {
      options.add("--no-baseline");
    }
    if (notes) {
      options.add("--notes");
    }
    return options;
  }

  /** Rewrites greenrot's advice to name the properties that stand for its options. */
  static String withProperties(String line) {
    return line.replace("`--baseline ", "`-Dgreenrot.baseline=")
        .replace("`--write-baseline`", "`-Dgreenrot.writeBaseline=FILE`")
        .replace("`--notes`", "`-Dgreenrot.notes`");
  }

  /** The files that greenrot writes into the build's folders. */
  List<String> results() {
    List<String> files = new ArrayList<>();
    for (String file : new String[] {output, save}) {
      if (file != null) {
        files.add(file);
      }
    }
    return files;
  }

  /** Where the reader finds the report. */
  String reportPlace() {
    return output == null ? "above" : "in " + output;
  }

  /** Whether the report is for a program that reads the log, such as GitHub's runner. */
  boolean printsForProgram() {
    return output == null && format != null && !format.equals("terminal");
  }

  private static void add(List<String> options, String name, String value) {
    if (value != null) {
      options.add(name + "=" + value);
    }
  }
}
