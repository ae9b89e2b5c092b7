package greenrot.maven;

import java.util.List;
import org.apache.maven.plugin.MojoExecution;

/** A module whose build will reach the {@code check} goal. */
final class PlannedModule {
  /** The last execution of the goal, as {@code mvn verify install} has two. */
  final MojoExecution goal;

  final CheckMojo parameters;
  /** The phase that runs the same tests again, and neither installs nor deploys. */
  final String phase;

  PlannedModule(List<MojoExecution> plan, MojoExecution goal, CheckMojo parameters) {
    this.goal = goal;
    this.parameters = parameters;
    boolean packages = plan.stream().anyMatch(it -> "package".equals(it.getLifecyclePhase()));
    phase = packages || "verify".equals(goal.getLifecyclePhase()) ? "verify" : "test";
  }
}
