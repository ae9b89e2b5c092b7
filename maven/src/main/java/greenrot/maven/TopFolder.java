package greenrot.maven;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Model;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;

/**
 * The folder that greenrot checks. It is the same wherever in the project Maven starts, so that one
 * baseline and one greenrot.toml serve every build.
 */
final class TopFolder {
  private TopFolder() {}

  static Path of(MavenSession session) throws IOException {
    Path top = session.getRequest().getPom().toPath().toAbsolutePath().getParent().toRealPath();
    for (Path outer = top.getParent(); outer != null; outer = outer.getParent()) {
      top = aggregates(outer, top) ? outer : top;
    }
    // A POM may list modules that lie beside its folder.
    for (MavenProject project : session.getAllProjects()) {
      Path folder = project.getBasedir().toPath().toRealPath();
      while (!folder.startsWith(top) && top.getParent() != null) {
        top = top.getParent();
      }
    }
    return top;
  }

  private static boolean aggregates(Path outer, Path folder) {
    try (InputStream pom = Files.newInputStream(outer.resolve("pom.xml"))) {
      Model model = new MavenXpp3Reader().read(pom, false);
      List<String> modules = new ArrayList<>(model.getModules());
      model.getProfiles().forEach(profile -> modules.addAll(profile.getModules()));
      // A module is named by its folder, or by its POM.
      return modules.stream()
          .map(module -> outer.resolve(module).normalize())
          .anyMatch(path -> folder.equals(Files.isRegularFile(path) ? path.getParent() : path));
    } catch (IOException | XmlPullParserException noUsablePom) {
      return false;
    }
  }
}
