package greenrot.agent.runners;

import greenrot.agent.Session;
import greenrot.agent.plan.Input;
import greenrot.agent.plan.Output;
import greenrot.agent.plan.Plan;
import greenrot.agent.plan.Source;
import greenrot.agent.record.TestName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the function behind a test's name, among the classes of test code that have loaded. */
public final class TestMethods {
  private static final Map<String, TestMethods> CLASSES = new ConcurrentHashMap<>();
  private static final Map<String, Source> UNWATCHED = new ConcurrentHashMap<>();

  private final String superclass;
  private final List<String> interfaces;
  private final List<Method> methods = new ArrayList<>();
  private final Map<String, Method> lastByName = new HashMap<>();
  private Source source;

  private final class Method {
    String name;
    /** The parameters' class names, separated by commas. */
    String parameters;
    int function;
    int entry;
    Method namesake;

    TestName as(String id) {
      return new TestName(id, source, function, entry);
    }
  }

  /** The superclass and the interfaces are given by their internal names. */
  public TestMethods(String superclass, List<String> interfaces) {
    this.superclass = superclass;
    this.interfaces = interfaces;
  }

  /** `function` and `entry` are -1 for a method that is not watched. */
  public void add(String name, String parameters, int function, int entry) {
    Method method = new Method();
    method.name = name;
    method.parameters = parameters;
    method.function = function;
    method.entry = entry;
    method.namesake = lastByName.put(name, method);
    methods.add(method);
  }

  public void write(Output out) {
    out.string(superclass);
    out.strings(interfaces);
    out.number(methods.size());
    for (Method method : methods) {
      out.string(method.name);
      out.string(method.parameters);
      out.optional(method.function);
      out.optional(method.entry);
    }
  }

  public static TestMethods read(Input in) {
    TestMethods known = new TestMethods(in.string(), Arrays.asList(in.strings()));
    for (int left = in.number(); left > 0; left--) {
      known.add(in.string(), in.string(), in.optional(), in.optional());
    }
    return known;
  }

  /** Called when the class with this internal name loads. */
  public void register(String className, Source file) {
    source = file;
    CLASSES.put(className, this);
  }

  /** Called when a class loads uninstrumented. Only the file of its tests is then known. */
  public static void registerUnwatched(String className, Source file) {
    UNWATCHED.put(className, file);
  }

  /** Names a test that is not a watched method. */
  static TestName nameInClass(String id, String className) {
    return new TestName(id, unwatchedSource(className), -1, -1);
  }

  /** For runners that add a case's parameters or number to the method's name. */
  static TestName nameOfCase(String className, String label) {
    List<Method> overloads = overloads(className, label);
    if (!overloads.isEmpty()) {
      return name(className, label, null, overloads);
    }
    int end = 0;
    while (end < label.length() && Character.isJavaIdentifierPart(label.charAt(end))) {
      end++;
    }
    overloads = overloads(className, label.substring(0, end));
    return name(className, overloads.isEmpty() ? label : label.substring(0, end), null, overloads);
  }

  /** `parameters` are comma-separated class names, or null if the framework does not say. */
  static TestName name(String className, String method, String parameters) {
    return name(className, method, parameters, overloads(className, method));
  }

  private static TestName name(String className, String method, String parameters, List<Method> overloads) {
    Method found = withParameters(overloads, parameters == null ? "" : parameters);
    if (found == null && parameters == null && overloads.size() == 1) {
      found = overloads.get(0);
    }
    Plan.IdStyle style = Session.plan().idStyle;
    String id = className.concat(style == Plan.IdStyle.GRADLE ? "." : "#").concat(method);
    if (parameters != null && !parameters.isEmpty() && (overloads.size() > 1 || style == Plan.IdStyle.CONSOLE)) {
      id += "(" + parameters + ")";
    }
    return found == null ? nameInClass(id, className) : found.as(id);
  }

  /** The file of the class, or of its nearest ancestor, that could not be watched; or null. */
  private static Source unwatchedSource(String className) {
    String name = className.replace('.', '/');
    for (TestMethods type = CLASSES.get(name); type != null; type = CLASSES.get(name)) {
      name = type.superclass;
    }
    return UNWATCHED.get(name);
  }

  /** The methods of this name that the class declares or inherits. Superclasses beat interfaces. */
  private static List<Method> overloads(String className, String name) {
    List<Method> found = new ArrayList<>(1);
    List<String> interfaces = new ArrayList<>();
    for (TestMethods type = CLASSES.get(className.replace('.', '/')); type != null; type = CLASSES.get(type.superclass)) {
      type.collect(name, found, interfaces);
    }
    for (int next = 0; next < interfaces.size(); next++) {
      TestMethods type = CLASSES.get(interfaces.get(next));
      if (type != null) {
        type.collect(name, found, interfaces);
      }
    }
    return found;
  }

  private void collect(String name, List<Method> found, List<String> toSearch) {
    for (Method method = lastByName.get(name); method != null; method = method.namesake) {
      if (withParameters(found, method.parameters) == null) {
        found.add(method);
      }
    }
    toSearch.addAll(interfaces);
  }

  private static Method withParameters(List<Method> methods, String parameters) {
    for (int i = 0; i < methods.size(); i++) {
      if (methods.get(i).parameters.equals(parameters)) {
        return methods.get(i);
      }
    }
    return null;
  }
}
