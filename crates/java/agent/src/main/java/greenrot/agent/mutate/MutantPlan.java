package greenrot.agent.mutate;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import greenrot.agent.weave.Origin;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The functions that `mutate` wants to switch. `catalog.rs` writes this record. */
public final class MutantPlan {
  public static final String FILE = "plan.json";

  /** Every function's number is below this. */
  public final int count;

  final File traces;
  private final File root;
  /** By the internal name of their package, with its last slash. */
  private final Map<String, List<JsonObject>> files = new HashMap<>();

  MutantPlan(JsonObject plan) {
    count = plan.get("count").asInt();
    root = new File(plan.get("root").asString());
    traces = new File(plan.get("traces").asString());
    for (JsonValue file : plan.get("files").asArray()) {
      String name = file.asObject().get("package").asString().replace('.', '/');
      String key = name.isEmpty() ? "" : name.concat("/");
      if (!files.containsKey(key)) {
        files.put(key, new ArrayList<JsonObject>());
      }
      files.get(key).add(file.asObject());
    }
  }

  boolean hasPackageOf(String className) {
    return files.containsKey(packageOf(className));
  }

  /** The functions of a class's source file. Of several files with that name, the nearest counts. */
  List<JsonObject> functionsOf(String className, String fileName, Origin origin) {
    List<JsonObject> functions = new ArrayList<>();
    int nearest = -1;
    for (JsonObject file : files.get(packageOf(className))) {
      File path = new File(root, file.get("path").asString());
      if (path.getName().equals(fileName) && origin.nearnessTo(path) > nearest) {
        nearest = origin.nearnessTo(path);
        functions.clear();
        for (JsonValue function : file.get("functions").asArray()) {
          functions.add(function.asObject());
        }
      }
    }
    return functions;
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('/') + 1);
  }
}
