package greenrot.agent.mutate;

import com.eclipsesource.json.Json;
import greenrot.agent.Session;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Collections;

/** This JVM's part in `mutate`: it is in the first run, or a worker, or a child of either. */
public final class Mutation {
  static final String WORKER_VARIABLE = "GREENROT_WORKER";
  static final String CHILD_VARIABLE = "GREENROT_CHILD";

  public static Switches switches;
  /** Null if the tests that this JVM runs are none of the suite's. */
  public static volatile Cases cases;

  static File folder;
  private static MutantPlan plan;

  private Mutation() {}

  public static ClassFileTransformer start(File runFolder) throws IOException {
    folder = runFolder;
    String worker = System.getenv(WORKER_VARIABLE);
    if (worker != null) {
      MutantSwitches mutants = new MutantSwitches(new File(worker));
      switches = mutants;
      return new MutantTransformer(null, mutants.reload());
    }
    Survey survey = new Survey();
    switches = survey;
    cases = System.getenv(CHILD_VARIABLE) == null ? new Cases(survey) : null;
    return new MutantTransformer(survey, Collections.<Integer>emptySet());
  }

  /** It is read on first use, because a build tool's own JVM may never need it. */
  public static synchronized MutantPlan plan() {
    if (plan == null) {
      plan = new MutantPlan(Json.parse(read(new File(folder, MutantPlan.FILE))).asObject());
    }
    return plan;
  }

  static String read(final File file) {
    return Session.privileged(new Session.IoAction<String>() {
      @Override
      public String perform() throws IOException {
        return new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8);
      }
    });
  }
}
