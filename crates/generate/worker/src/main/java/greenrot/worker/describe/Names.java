package greenrot.worker.describe;

import greenrot.worker.load.ClassPath;
import greenrot.worker.weave.Target;
import greenrot.worker.wire.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.tree.ClassNode;

/** Turns what the user typed, a class or a package, into the classes to test. */
public final class Names {
  private Names() {}

  /** Returns each name's classes. If a name is unknown, it also lists all classes, for a hint. */
  public static Object resolve(ClassPath path, List<String> wanted) {
    Map<String, File> all = path.classes();
    List<Object> answers = new ArrayList<>();
    boolean anyUnknown = false;
    for (String name : wanted) {
      List<Object> found = new ArrayList<>();
      for (String each : matches(path, all.keySet(), name)) {
        found.add(Json.object("name", each.replace('/', '.'), "entry", all.get(each).getPath()));
      }
      anyUnknown |= found.isEmpty();
      answers.add(found);
    }
    return Json.object("found", answers, "all", anyUnknown ? all.keySet() : new TreeSet<>());
  }

  private static List<String> matches(ClassPath path, Set<String> all, String wanted) {
    List<String> inPackage = new ArrayList<>();
    for (String each : all) {
      String dotted = each.replace('/', '.');
      if (dotted.equals(wanted) || dotted.replace('$', '.').equals(wanted)) {
        return Collections.singletonList(each);
      } else if (Access.packageOf(dotted).equals(wanted) && isWorthTesting(path.node(each))) {
        inPackage.add(each);
      }
    }
    return inPackage;
  }

  private static boolean isWorthTesting(ClassNode node) {
    return node.innerClasses.stream().noneMatch(inner -> inner.name.equals(node.name))
        && node.methods.stream().anyMatch(method -> Target.isWritten(node, method));
  }

  /** Sorts first the names that share the longest prefix with `target`. */
  static Comparator<String> nearestTo(String target) {
    return Comparator.comparing(
        name -> {
          int length = 0;
          while (length < Math.min(name.length(), target.length())
              && name.charAt(length) == target.charAt(length)) {
            length++;
          }
          return -length;
        });
  }
}
