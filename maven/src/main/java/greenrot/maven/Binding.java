package greenrot.maven;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.artifact.repository.ArtifactRepository;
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
      MavenProject owner = project.getPlugin(KEY) == null ? aggregatorWithPlugin(project, session) : project;
      if (owner == null) {
        continue;
      }
      if (owner != project) {
        shareRepositories(owner, project);
        showExtension(project, realms);
      }
      bind(owner.getPlugin(KEY).clone(), project.getBuild());
      bound.add(project);
    }
    return bound;
  }

  /** A module that inherits from another parent takes the plug-in from the POM that aggregates it. */
  private static MavenProject aggregatorWithPlugin(MavenProject project, MavenSession session) {
    for (MavenProject other : session.getAllProjects()) {
      List<MavenProject> modules = other.getCollectedProjects();
      if (other.getPlugin(KEY) != null && modules != null && modules.contains(project)) {
        return other;
      }
    }
    return null;
  }

  /** Maven resolves the plug-in again for each module, from that module's repositories. */
  private static void shareRepositories(MavenProject owner, MavenProject project) {
    Map<String, ArtifactRepository> byId = new LinkedHashMap<>();
    project.getPluginArtifactRepositories().forEach(it -> byId.put(it.getId(), it));
    owner.getPluginArtifactRepositories().forEach(it -> byId.putIfAbsent(it.getId(), it));
    project.setPluginArtifactRepositories(new ArrayList<>(byId.values()));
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
