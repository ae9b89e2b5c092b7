package greenrot.maven;

import java.util.List;
import java.util.stream.Collectors;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.classrealm.ClassRealmManager;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.execution.ProjectExecutionEvent;
import org.apache.maven.execution.ProjectExecutionListener;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MavenPluginManager;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.PluginConfigurationException;
import org.apache.maven.plugin.PluginManagerException;
import org.apache.maven.plugin.PluginResolutionException;

/**
 * Passes Maven's events to the build's {@link Check}. A goal alone could not add the agent to a
 * literal {@code <argLine>}, or clean up after a build that fails.
 */
@Named("greenrot")
@Singleton
public final class Extension extends AbstractMavenLifecycleParticipant
    implements ProjectExecutionListener, MojoExecutionListener {
  private final ClassRealmManager realms;
  private final BuildPluginManager plugins;
  private final MavenPluginManager mojos;
  /** Null between builds, as a Maven daemon keeps this object. */
  private volatile Check check;

  @Inject
  public Extension(ClassRealmManager realms, BuildPluginManager plugins, MavenPluginManager mojos) {
    this.realms = realms;
    this.plugins = plugins;
    this.mojos = mojos;
  }

  @Override
  public void afterProjectsRead(MavenSession session) {
    check = new Check(session, Binding.addGoal(session, realms));
  }

  @Override
  public void beforeProjectLifecycleExecution(ProjectExecutionEvent event) throws LifecycleExecutionException {
    List<MojoExecution> plan = event.getExecutionPlan();
    List<MojoExecution> goals = plan.stream().filter(Binding::isGoal).collect(Collectors.toList());
    if (check != null && !goals.isEmpty()) {
      // Otherwise a goal named on the command line would be loaded apart from this class.
      goals.forEach(it -> it.getPlugin().setExtensions(true));
      MojoExecution goal = goals.get(goals.size() - 1);
      check.plan(event.getProject(), new PlannedModule(plan, goal, parameters(event.getSession(), goal)));
    }
  }

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
    Check current = check;
    if (current != null && event.getMojo() instanceof CheckMojo) {
      ((CheckMojo) event.getMojo()).action = () -> current.reach(event.getProject(), event.getExecution());
    } else if (current != null && TestGoal.is(event.getExecution())) {
      current.watch(event.getProject(), new TestGoal(event.getMojo()));
    }
  }

  @Override
  public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
    Check ended = check;
    check = null;
    try {
      if (ended != null) {
        ended.close();
      }
    } catch (AbstractMojoExecutionException e) {
      throw new MavenExecutionException(e.getMessage(), session.getRequest().getPom());
    }
  }

  /** The goal's parameters, which are needed before the goal runs. */
  private CheckMojo parameters(MavenSession session, MojoExecution goal) throws LifecycleExecutionException {
    try {
      plugins.getPluginRealm(session, goal.getMojoDescriptor().getPluginDescriptor());
      Mojo mojo = mojos.getConfiguredMojo(Mojo.class, session, goal);
      mojos.releaseMojo(mojo, goal);
      if (mojo instanceof CheckMojo) {
        return (CheckMojo) mojo;
      }
      throw new LifecycleExecutionException("every module must use the same version of greenrot's plug-in");
    } catch (PluginResolutionException | PluginManagerException | PluginConfigurationException e) {
      throw new LifecycleExecutionException(goal, session.getCurrentProject(), e);
    }
  }

  @Override
  public void beforeProjectExecution(ProjectExecutionEvent event) {}

  @Override
  public void afterProjectExecutionSuccess(ProjectExecutionEvent event) {}

  @Override
  public void afterProjectExecutionFailure(ProjectExecutionEvent event) {}

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {}

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}
}
