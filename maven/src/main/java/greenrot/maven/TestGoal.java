package greenrot.maven;

import java.io.File;
import java.util.Arrays;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;

/**
 * Surefire's or Failsafe's goal, configured and about to run. Its classes are in another class
 * loader, so its public getters and setters are called by reflection.
 */
final class TestGoal {
  private final Mojo mojo;
  private final File reports;
  private final long lastReport;

  TestGoal(Mojo mojo) throws MojoExecutionException {
    this.mojo = mojo;
    reports = (File) get("getReportsDirectory");
    lastReport = newestReport();
  }

  static boolean is(MojoExecution execution) {
    String name = execution.getArtifactId() + ":" + execution.getGoal();
    return name.equals("maven-surefire-plugin:test") || name.equals("maven-failsafe-plugin:integration-test");
  }

  boolean isSkipped() throws MojoExecutionException {
    for (String getter : new String[] {"isSkip", "isSkipTests", "isSkipExec", "isSkipITs"}) {
      if (Boolean.TRUE.equals(get(getter))) {
        return true;
      }
    }
    return false;
  }

  /** False for a module without test code. */
  boolean hasClasses() throws MojoExecutionException {
    String[] scanned = (String[]) get("getDependenciesToScan");
    return ((File) get("getTestClassesDirectory")).exists() || (scanned != null && scanned.length > 0);
  }

  boolean forks() throws MojoExecutionException {
    // Surefire 2 has `forkMode` too, and "1C" means one fork for each core.
    return !String.valueOf(get("getForkMode")).matches("(?i)never|none")
        && !String.valueOf(get("getForkCount")).trim().matches("[0.]+C?");
  }

  /** The option goes after all that the POM, the command line and JaCoCo have put there. */
  void addJvmOption(String option) throws MojoExecutionException {
    Object own = get("getArgLine");
    try {
      mojo.getClass().getMethod("setArgLine", String.class).invoke(mojo, own == null ? option : own + " " + option);
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  boolean wroteReports() {
    return newestReport() != lastReport;
  }

  private long newestReport() {
    File[] files = reports == null ? null : reports.listFiles((folder, name) -> name.startsWith("TEST-"));
    return files == null ? 0 : Arrays.stream(files).mapToLong(File::lastModified).max().orElse(0);
  }

  /** Returns null if this plug-in, or this version of it, has no such parameter. */
  private Object get(String getter) throws MojoExecutionException {
    try {
      return mojo.getClass().getMethod(getter).invoke(mojo);
    } catch (NoSuchMethodException absent) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw unsupported(e);
    }
  }

  private static MojoExecutionException unsupported(Exception cause) {
    return new MojoExecutionException("greenrot cannot add its agent to this version of Surefire or Failsafe", cause);
  }
}
