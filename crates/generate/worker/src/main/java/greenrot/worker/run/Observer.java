package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.describe.Universe;
import greenrot.worker.guard.Guard;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Snapshot;
import greenrot.worker.wire.Json;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Notes what a test could assert: each result as it comes, and the state of objects at the end. */
final class Observer {
  private static final int MOST_NOTES_ON_OBJECT = 30;
  private static final int MOST_ELEMENTS = 2;
  private static final Object FAILED = new Object();

  private final List<Object> notes = new ArrayList<>();
  private final Execution execution;
  private final Access access;
  private int variable;
  private boolean atEnd;
  private boolean getterThrows;

  /** The class that the variable must be cast to for the path, or null. */
  private Class<?> cast;

  /** The initial state of fixtures and other input objects, as notes keyed by variable. */
  private final Map<Integer, List<Object>> givens = new HashMap<>();

  /** A snapshot of all the test's objects, taken first because a getter may change them. */
  private Snapshot untouched;

  Observer(Execution execution, Access access) {
    this.execution = execution;
    this.access = access;
  }

  void afterStatement() {
    variable = execution.at;
    Member member = execution.members[variable];
    Class<?> declarer = member == null ? Object.class : member.getDeclaringClass();
    if (access.isFixture(declarer)
        || SubjectLoader.isUsers(declarer) && !execution.isAffected[variable]) {
      noteGivens();
      return;
    } else if (!(member instanceof Method) || !isUnderTest(member)) {
      return;
    }
    Object value = execution.values[variable];
    Class<?> type = execution.declared[variable];
    if (Values.isSimple(value) || value.getClass().isArray()) {
      if (!note("", value, type)) {
        add("", type, "some");
      }
      return;
    }
    for (int earlier = 0; earlier < variable; earlier++) {
      if (execution.values[earlier] == value) {
        add("", type, Json.object("same", earlier));
        return;
      }
    }
    add("", type, "some");
  }

  private void noteGivens() {
    List<Object> earlier = new ArrayList<>(notes);
    notes.clear();
    untouched = new Snapshot(execution.values);
    atEnd = true;
    finalState();
    atEnd = false;
    givens.put(variable, new ArrayList<>(notes));
    notes.clear();
    notes.addAll(earlier);
  }

  private boolean isUnderTest(Member member) {
    return execution.routine != null
        || SubjectLoader.isUsers(member.getDeclaringClass())
        || !Modifier.isStatic(member.getModifiers());
  }

  List<Object> finish() {
    untouched = new Snapshot(execution.values);
    atEnd = true;
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (variable = 0; variable < execution.at; variable++) {
      if (seen.add(execution.values[variable])) {
        int first = notes.size();
        finalState();
        dropIfAsGiven(notes.subList(first, notes.size()));
        compareWithEarlier();
      }
    }
    return notes;
  }

  /** Drops the notes on an unchanged input, except for `toString()` if the input is mutable. */
  private void dropIfAsGiven(List<Object> state) {
    if (state.equals(givens.get(variable))) {
      boolean canChange =
          !state.isEmpty() && Snapshot.hasChangeableField(execution.values[variable]);
      state.removeIf(note -> !canChange || !((Map<?, ?>) note).get("path").equals(".toString()"));
    }
  }

  private void finalState() {
    Object value = execution.values[variable];
    Member member = execution.members[variable];
    Class<?> declared = execution.declared[variable];
    if (Values.isSimple(value)) {
      return;
    } else if (value.getClass().isArray()) {
      if (member == null || execution.involved[variable]) {
        note("", value, declared);
      }
      elements("", value, declared);
      return;
    }
    Class<?> actual = value.getClass();
    boolean isVague = declared == Object.class || Modifier.isAbstract(declared.getModifiers());
    boolean isTelling =
        isVague
            && member instanceof Method
            && SubjectLoader.isUsers(actual)
            && access.canName(actual);
    if (isTelling) {
      note(".getClass()", actual, Class.class);
    }
    cast = isTelling && declared == Object.class ? actual : null;
    state("", value, cast == null ? declared : cast, member instanceof Field ? 0 : 2);
    cast = null;
  }

  /** Notes the first few elements of an object array, whose own note has only its length. */
  private void elements(String path, Object array, Class<?> type) {
    Class<?> element = type.getComponentType();
    if (element == null || element.isPrimitive() || element == String.class) {
      return;
    }
    Object[] all = (Object[]) array;
    boolean isResult = execution.members[variable] != null;
    for (int i = 0; isResult && i < Math.min(all.length, MOST_ELEMENTS); i++) {
      if (!note(path + "[" + i + "]", all[i], element) && !Values.isSimple(all[i])) {
        state(path + "[" + i + "]", all[i], element, 0);
      }
    }
  }

  /** If the class overrides `equals`, notes an equal earlier object, or else an unequal one. */
  private void compareWithEarlier() {
    Object value = execution.values[variable];
    if (Values.isSimple(value) || !Boolean.TRUE.equals(quietly(value, () -> hasOwnEquals(value)))) {
      return;
    }
    Object found = null;
    for (int earlier = 0; earlier < variable; earlier++) {
      Object other = execution.values[earlier];
      if (other == null || other == value || other.getClass() != value.getClass()) {
        continue;
      }
      Object isEqual = quietly(other, () -> value.equals(other) && other.equals(value));
      if (Boolean.TRUE.equals(isEqual)) {
        // Do not use `quietly`: many classes cache their hash code, which counts as a change.
        Object alike = attempt(() -> value.hashCode() == other.hashCode());
        untouched = new Snapshot(execution.values);
        found = alike == FAILED ? null : Json.object("equal", Arrays.asList(earlier, alike));
        break;
      } else if (Boolean.FALSE.equals(quietly(other, () -> value.equals(other)))) {
        found = Json.object("unequal", earlier);
      }
    }
    if (found != null) {
      add("", Object.class, found);
    }
  }

  private static boolean hasOwnEquals(Object value) throws NoSuchMethodException {
    return SubjectLoader.isUsers(
        value.getClass().getMethod("equals", Object.class).getDeclaringClass());
  }

  /** The exception's message, if the user's own code chose all of it. */
  String message() {
    Throwable thrown = execution.thrown;
    StackTraceElement[] frames = thrown.getStackTrace();
    if (!execution.isExplicit
        || thrown.getCause() != null
        || frames.length > 0 && frames[0].getClassName().matches("(java|javax|sun|jdk)\\..*")) {
      return null;
    }
    untouched = new Snapshot(execution.values);
    Object message = quietly(thrown, thrown::getMessage);
    return message instanceof String && Values.isAssertable((String) message)
        ? (String) message
        : null;
  }

  /** `levels` is how many getters deep to look. */
  private void state(String path, Object value, Class<?> type, int levels) {
    int before = notes.size();
    boolean prints = Boolean.TRUE.equals(quietly(value, () -> Values.printsItsValue(value, 0)));
    // For a nested object with a meaningful `toString()`, skip the getters.
    if (levels > 0 && SubjectLoader.isUsers(type) && (path.isEmpty() || !prints)) {
      getters(path, value, type, levels);
    }
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      Object size =
          quietly(
              value,
              () ->
                  value instanceof Map
                      ? ((Map<?, ?>) value).size()
                      : ((Collection<?>) value).size());
      if (notes.size() == before && size != FAILED) {
        note(path + ".size()", size, int.class);
      }
      if (Integer.valueOf(0).equals(size)) {
        return;
      }
    } else if (type == java.util.Date.class) {
      note(path + ".getTime()", ((java.util.Date) value).getTime(), long.class);
    } else if (type == ByteArrayOutputStream.class) {
      note(path + ".toByteArray()", ((ByteArrayOutputStream) value).toByteArray(), byte[].class);
    }
    if (prints) {
      note(path + ".toString()", quietly(value, value::toString), String.class);
    }
  }

  private void getters(String before, Object value, Class<?> type, int levels) {
    boolean threw = getterThrows;
    int limit = notes.size() + MOST_NOTES_ON_OBJECT;
    List<Member> members = new ArrayList<>(Arrays.asList(type.getFields()));
    members.sort(Comparator.comparing(Member::getName));
    members.addAll(access.methodsOf(type));
    for (Member member : members) {
      if (notes.size() >= limit || !isGetter(member)) {
        continue;
      }
      ((AccessibleObject) member).setAccessible(true);
      boolean isField = member instanceof Field;
      getterThrows = threw || !isField && ((Method) member).getExceptionTypes().length > 0;
      Object result =
          quietly(
              value, () -> isField ? ((Field) member).get(value) : ((Method) member).invoke(value));
      Class<?> resultType = Universe.resultOf(member);
      String path = before + "." + member.getName() + (isField ? "" : "()");
      if (result != FAILED
          && result != value
          && !note(path, result, resultType)
          && !Values.isSimple(result)
          && access.canName(resultType)
          && !isVariable(result)) {
        state(path, result, resultType, levels - 1);
      }
      getterThrows = threw;
    }
  }

  /** Whether the value is one of the test's variables, whose state is asserted separately. */
  private boolean isVariable(Object value) {
    return SubjectLoader.isUsers(value.getClass())
        && Stream.of(execution.values).anyMatch(it -> it == value);
  }

  private static boolean isGetter(Member member) {
    if (Modifier.isStatic(member.getModifiers())
        || !SubjectLoader.isUsers(member.getDeclaringClass())) {
      return false;
    }
    return member instanceof Field
        || ((Method) member).getParameterCount() == 0
            && ((Method) member).getReturnType() != void.class
            && !member.getName().matches("hashCode|toString|clone");
  }

  /** Runs a call, and returns FAILED if it throws or has side effects, which are undone. */
  private Object quietly(Object on, Callable<Object> call) {
    Snapshot own = untouched.beyond(on);
    Object result = attempt(call);
    return own.restore() | untouched.restore() ? FAILED : result;
  }

  private static Object attempt(Callable<Object> call) {
    Object result;
    Fuel.fill();
    try {
      result = call.call();
    } catch (Exception | Error failed) {
      result = FAILED;
    }
    Fuel.fill();
    return Guard.takeDenied() != null ? FAILED : result;
  }

  private boolean note(String path, Object value, Class<?> type) {
    Object expected = value == FAILED ? null : Values.expected(value, type, access);
    if (expected != null) {
      add(path, type, expected);
    }
    return expected != null;
  }

  private void add(String path, Class<?> type, Object expected) {
    notes.add(
        Json.object(
            "variable", variable,
            "at_end", atEnd,
            "cast", cast == null ? null : cast.getName(),
            "path", path,
            "is_primitive", type.isPrimitive(),
            "throws", getterThrows,
            "expected", expected));
  }
}
