package greenrot.maven;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.classrealm.ClassRealmManager;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Build;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** Adds the {@code check} goal to the modules' builds, so that a POM needs no {@code <execution>}. */
final class Binding {
  private static final String KEY = "greenrot:greenrot-maven-plugin";

  private Binding() {}

  static boolean isGoal(MojoExecution execution) {
    return KEY.equals(execution.getGroupId() + ":" + execution.getArtifactId());
  }

  /** Returns the modules that have the goal. */
  static List<MavenProject> addGoal(MavenSession session, ClassRealmManager realms) {
    List<MavenProject> bound = new ArrayList<>();
    for (MavenProject project : session.getProjects()) {
      Plugin declared = declaredFor(project, session.getAllProjects());
      if (declared != null) {
        if (project.getPlugin(KEY) == null) {
          showExtension(project, realms);
        }
        bind(declared.clone(), project.getBuild());
        bound.add(project);
      }
    }
    return bound;
  }

  /** A module that inherits from another parent takes the plug-in from the POM that aggregates it. */
  private static Plugin declaredFor(MavenProject project, List<MavenProject> all) {
    Plugin declared = project.getPlugin(KEY);
    for (MavenProject other : all) {
      List<MavenProject> modules = other.getCollectedProjects();
      if (declared == null && modules != null && modules.contains(project)) {
        declared = other.getPlugin(KEY);
      }
    }
    return declared;
  }

  /** Maven 3 sends a module's events only to the extensions that the module's class realm imports. */
  private static void showExtension(MavenProject project, ClassRealmManager realms) {
    if (project.getClassRealm() == null) {
      project.setClassRealm(realms.createProjectRealm(project.getModel(), new ArrayList<>()));
    }
    project.getClassRealm().importFrom(Binding.class.getClassLoader(), Binding.class.getPackage().getName());
  }

  private static void bind(Plugin plugin, Build build) {
    if (plugin.getExecutions().stream().allMatch(it -> it.getGoals().isEmpty())) {
      PluginExecution execution = new PluginExecution();
      execution.setId("default-check");
      execution.setPhase("verify");
      execution.addGoal(CheckMojo.GOAL);
      execution.setConfiguration(plugin.getConfiguration());
      plugin.addExecution(execution);
    }
    // Going last in its phase lets Failsafe's verdict and JaCoCo's report come first.
    List<Plugin> plugins = new ArrayList<>(build.getPlugins());
    plugins.removeIf(it -> it.getKey().equals(KEY));
    plugins.add(plugin);
    build.setPlugins(plugins);
    build.flushPluginMap();
  }
}
