package greenrot.agent.runners;

import greenrot.agent.Session;
import greenrot.agent.plan.Plan;
import greenrot.agent.plan.Source;
import greenrot.agent.plan.Unit;
import greenrot.agent.record.TestName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the function behind a test's name, among the classes of test code that have loaded. */
public final class TestMethods {
  private static final Map<String, TestMethods> CLASSES = new ConcurrentHashMap<>();

  private final Source source;
  private final String superclass;
  private final List<String> interfaces;
  /** By name, then by descriptor. A method that is not watched has a null unit. */
  private final Map<String, Map<String, Unit>> methods = new HashMap<>();

  private TestMethods(ClassNode type, Source source) {
    this.source = source;
    superclass = type.superName;
    interfaces = type.interfaces;
  }

  public static void register(ClassNode type, Source source, Map<MethodNode, Unit> units) {
    TestMethods known = new TestMethods(type, source);
    for (MethodNode method : type.methods) {
      if ((method.access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ABSTRACT)) == 0) {
        if (!known.methods.containsKey(method.name)) {
          known.methods.put(method.name, new HashMap<String, Unit>(2));
        }
        known.methods.get(method.name).put(method.desc, units.get(method));
      }
    }
    CLASSES.put(type.name, known);
  }

  /** For runners that add a case's parameters or number to the method's name. */
  static TestName nameOfCase(String className, String label) {
    int end = 0;
    while (end < label.length() && Character.isJavaIdentifierPart(label.charAt(end))) {
      end++;
    }
    boolean named = end > 0 && !overloads(className, label.substring(0, end)).isEmpty();
    return name(className, named ? label.substring(0, end) : label, null);
  }

  /** `parameters` are class names split by commas, or null where the framework does not say. */
  static TestName name(String className, String method, String parameters) {
    Map<String, TestName> overloads = overloads(className, method);
    TestName found = overloads.get(parameters == null ? "" : parameters);
    if (found == null && parameters == null && overloads.size() == 1) {
      found = overloads.values().iterator().next();
    }
    Plan.IdStyle style = Session.plan().idStyle;
    String id = className + (style == Plan.IdStyle.GRADLE ? '.' : '#') + method;
    if (parameters != null && !parameters.isEmpty() && (overloads.size() > 1 || style == Plan.IdStyle.CONSOLE)) {
      id += "(" + parameters + ")";
    }
    return found == null ? new TestName(id, null, null) : found.withId(id);
  }

  /** The methods of this name that the class has, by their parameters. */
  private static Map<String, TestName> overloads(String className, String method) {
    Map<String, TestName> found = new LinkedHashMap<>();
    Deque<String> classes = new ArrayDeque<>();
    List<String> interfaces = new ArrayList<>();
    classes.add(className.replace('.', '/'));
    while (!classes.isEmpty() || !interfaces.isEmpty()) {
      TestMethods type = CLASSES.get(classes.isEmpty() ? interfaces.remove(0) : classes.poll());
      if (type == null) {
        continue;
      }
      classes.add(type.superclass);
      interfaces.addAll(type.interfaces);
      if (type.methods.containsKey(method)) {
        for (Map.Entry<String, Unit> overload : type.methods.get(method).entrySet()) {
          found.putIfAbsent(parametersOf(overload.getKey()), new TestName("", type.source, overload.getValue()));
        }
      }
    }
    return found;
  }

  /** As `Class.getName` spells them. */
  private static String parametersOf(String descriptor) {
    StringBuilder names = new StringBuilder();
    for (Type type : Type.getArgumentTypes(descriptor)) {
      names.append(names.length() == 0 ? "" : ",");
      names.append(type.getSort() == Type.ARRAY ? type.getDescriptor().replace('/', '.') : type.getClassName());
    }
    return names.toString();
  }
}
