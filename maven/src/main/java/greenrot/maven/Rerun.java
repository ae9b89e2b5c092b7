package greenrot.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;

/** The command that the run records, with which {@code greenrot fix} runs the same tests again. */
final class Rerun {
  private Rerun() {}

  /** The command is for the top folder. greenrot masks the secrets in its properties. */
  static List<String> command(MavenSession session, Path top, String phase) throws IOException {
    MavenExecutionRequest request = session.getRequest();
    List<String> command = new ArrayList<>();
    String ending = File.separatorChar == '/' ? "" : ".cmd";
    command.add((Files.isExecutable(top.resolve("mvnw" + ending)) ? "./mvnw" : "mvn") + ending);
    if (request.isOffline()) {
      command.add("-o");
    }
    addFile(command, "-f", request.getPom(), top.resolve("pom.xml"), top);
    Path home = Paths.get(System.getProperty("user.home"), ".m2");
    addFile(command, "-s", request.getUserSettingsFile(), home.resolve("settings.xml"), top);
    addFile(command, "-t", request.getUserToolchainsFile(), home.resolve("toolchains.xml"), top);
    if (!request.isRecursive()) {
      command.add("-N");
    } else if (session.getProjects().size() < session.getAllProjects().size()) {
      command.add("-pl");
      command.add(session.getProjects().stream()
          .map(it -> it.getGroupId() + ":" + it.getArtifactId())
          .collect(Collectors.joining(",")));
    }
    request.getActiveProfiles().forEach(id -> command.add("-P" + id));
    request.getInactiveProfiles().forEach(id -> command.add("-P!" + id));
    Properties properties = request.getUserProperties();
    for (String name : new TreeSet<>(properties.stringPropertyNames())) {
      // Maven 4 adds the `session` properties itself.
      if (!name.matches("greenrot\\..*|session\\.(top|root)Directory")) {
        command.add("-D" + name + "=" + properties.getProperty(name));
      }
    }
    command.add(phase);
    return command;
  }

  private static void addFile(List<String> command, String option, File file, Path usual, Path top)
      throws IOException {
    if (file != null && file.isFile() && !(Files.exists(usual) && Files.isSameFile(file.toPath(), usual))) {
      Path path = file.toPath().toRealPath();
      Collections.addAll(command, option, (path.startsWith(top) ? top.relativize(path) : path).toString());
    }
  }
}
