package greenrot.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The check of one build. greenrot starts with the first module's tests and judges after the last
 * module's, because a helper's verdict depends on the tests of every module that uses it.
 */
final class Check {
  private static final Logger LOG = LoggerFactory.getLogger(Check.class);

  private final MavenSession session;
  private final List<MavenProject> projects;
  /** By project id, because a forked lifecycle works on a copy of the project. */
  private final Map<String, PlannedModule> modules = new HashMap<>();

  private final Set<String> reached = new HashSet<>();
  private final List<TestGoal> watched = new ArrayList<>();
  private boolean sawTestGoal;
  private boolean sawSkippedTests;
  /** The module whose parameters apply to the whole build. */
  private PlannedModule first;

  private Path top;
  private Handover greenrot;

  Check(MavenSession session, List<MavenProject> projects) {
    this.session = session;
    this.projects = projects;
  }

  synchronized void plan(MavenProject project, PlannedModule module) {
    modules.put(project.getId(), module);
  }

  /** Puts the agent into the JVMs that this goal is about to start. */
  synchronized void watch(MavenProject project, TestGoal tests) throws MojoExecutionException {
    PlannedModule module = modules.get(project.getId());
    sawTestGoal = true;
    if (module == null || module.parameters.skip || isWrapped()) {
      return;
    }
    sawSkippedTests |= tests.isSkipped();
    if (tests.isSkipped() || !tests.hasClasses()) {
      return;
    }
    if (!tests.forks()) {
      throw new MojoExecutionException("greenrot cannot watch tests that run in Maven's own JVM: set forkCount"
          + " to 1 or more, or run `greenrot check -- mvn verify`, or pass -Dgreenrot.skip");
    }
    if (greenrot == null) {
      start();
    }
    tests.addJvmOption(greenrot.jvmOption);
    watched.add(tests);
  }

  /** A module has run its tests. The last one to do so gets the verdict. */
  synchronized void reach(MavenProject project, MojoExecution goal)
      throws MojoExecutionException, MojoFailureException {
    PlannedModule module = modules.get(project.getId());
    if (module == null) {
      throw new MojoExecutionException("greenrot could not watch the tests of " + project.getArtifactId());
    }
    if (module.goal == goal) {
      reached.add(project.getId());
    }
    if (!projects.stream().allMatch(it -> reached.contains(it.getId()))) {
      return;
    }
    reached.clear();
    if (greenrot != null) {
      judge();
    } else if (isWrapped()) {
      LOG.info("The greenrot command is running this build, and will report on it.");
    } else if (modules.values().stream().allMatch(it -> it.parameters.skip)) {
      warnUnchecked("it is skipped");
    } else if (!sawTestGoal && goal.getSource() == MojoExecution.Source.CLI) {
      throw new MojoExecutionException("greenrot must watch the tests as they run: use `mvn verify`");
    } else {
      warnUnchecked(sawSkippedTests ? "the tests are skipped" : "no tests ran");
    }
  }

  /** The build has ended. If it succeeded although some module never reached the goal, judges now. */
  synchronized void close() throws MojoExecutionException, MojoFailureException {
    if (greenrot != null && session.getResult().hasExceptions()) {
      greenrot.abandon();
      warnUnchecked("the build failed first");
    } else if (greenrot != null) {
      judge();
    }
  }

  /** Whether {@code greenrot check}, {@code fix} or {@code mutate} started Maven with its own agent. */
  private static boolean isWrapped() {
    return System.getenv().getOrDefault("JAVA_TOOL_OPTIONS", "").contains("greenrot-agent.jar=");
  }

  private void start() throws MojoExecutionException {
    first = projects.stream().map(it -> modules.get(it.getId())).filter(it -> it != null).findFirst().get();
    try {
      top = TopFolder.of(session);
      makeResultFolders();
      File repository = session.getRepositorySession().getLocalRepository().getBasedir();
      String executable = first.parameters.executable;
      String program = executable == null ? Binary.unpack(repository.toPath()) : Binary.named(executable, top);
      greenrot = new Handover(program, top, first.parameters.options(), Rerun.command(session, top, first.phase));
    } catch (IOException e) {
      throw new MojoExecutionException("greenrot could not start: " + e.getMessage());
    }
  }

  private void judge() throws MojoExecutionException, MojoFailureException {
    Handover running = greenrot;
    greenrot = null;
    // A module may hold only helpers, or only tests that a filter leaves out.
    if (!running.sawTests() && watched.stream().noneMatch(TestGoal::wroteReports)) {
      running.abandon();
      warnUnchecked("no tests ran");
      return;
    }
    int code;
    try {
      makeResultFolders();
      code = running.judge();
    } catch (IOException e) {
      running.abandon();
      throw new MojoExecutionException("greenrot could not check the tests: " + e.getMessage());
    }
    for (String line : running.output) {
      if (first.parameters.printsForProgram()) {
        System.out.println(line);
      } else if (code == Handover.CLEAN) {
        LOG.info(CheckMojo.withProperties(line));
      } else {
        LOG.error(CheckMojo.withProperties(line));
      }
    }
    if (code == Handover.FINDINGS) {
      String scope = projects.size() > 1 ? ". It covers all modules, so do not resume with -rf" : "";
      throw new MojoFailureException("greenrot has findings; see its report " + first.parameters.reportPlace() + scope);
    } else if (code != Handover.CLEAN) {
      throw new MojoExecutionException("greenrot could not check the tests (exit code " + code + "); see above");
    }
  }

  /** {@code target} may not exist yet, or {@code clean} may have removed it since. */
  private void makeResultFolders() throws IOException {
    for (String file : first.parameters.results()) {
      Path folder = top.resolve(file).getParent();
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    }
  }

  private static void warnUnchecked(String cause) {
    LOG.warn("greenrot checked nothing, because " + cause + ".");
  }
}
