package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.guard.Guard;
import greenrot.worker.load.SubjectLoader;
import greenrot.worker.mock.Mocks;
import greenrot.worker.probe.Fuel;
import greenrot.worker.probe.Snapshot;
import greenrot.worker.run.Note.Expected;
import greenrot.worker.wire.Json;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Notes what a test could assert: each result as it comes, and the state of objects at the end. */
final class Observer {
  private static final int MOST_NOTES_ON_OBJECT = 30;
  private static final int MOST_ELEMENTS = 2;
  private static final Object FAILED = new Object();

  private final List<Note> notes = new ArrayList<>();
  private final Execution execution;
  private final Access access;
  private final ClassValue<List<Getter>> getters;
  private int variable;
  private boolean atEnd;

  /** The class that the variable must be cast to for the path, or null. */
  private Class<?> cast;

  /** The initial state of fixtures and other input objects, as notes keyed by variable. */
  private final Map<Integer, List<Object>> givens = new HashMap<>();

  /** A snapshot of all the test's objects, taken first because a getter may change them. */
  private Snapshot untouched;

  Observer(Execution execution, Access access, ClassValue<List<Getter>> getters) {
    this.execution = execution;
    this.access = access;
    this.getters = getters;
  }

  static List<Object> describe(List<Note> notes) {
    return notes.stream().map(note -> note.described).collect(Collectors.toList());
  }

  void afterStatement() {
    variable = execution.at;
    Member member = execution.members[variable];
    Object value = execution.values[variable];
    Class<?> declarer = member == null ? Object.class : member.getDeclaringClass();
    if (access.isFixture(declarer)
        || SubjectLoader.isUsers(declarer) && !execution.isAffected[variable]) {
      noteGivens();
      return;
    } else if (!(member instanceof Method) || !isUnderTest(member)) {
      return;
    }
    Class<?> type = execution.declared[variable];
    boolean isPlain = Values.isSimple(value) || value.getClass().isArray();
    Expected expected =
        isPlain
            ? Values.expected(value, type, access)
            : Values.same(value, execution.values, variable);
    if (type == int.class && member.getName().matches("compare(To)?") && !value.equals(0)) {
      // Only the sign of a comparison means anything.
      int sign = Integer.signum((Integer) value);
      expected = new Expected(Json.object("sign", sign), (it, all) -> sign * (long) (int) it > 0);
    }
    add(Path.START, type, expected == null ? Values.SOME : expected);
  }

  private void noteGivens() {
    int first = notes.size();
    untouched = new Snapshot(execution.values);
    atEnd = true;
    finalState();
    atEnd = false;
    givens.put(variable, describe(notes.subList(first, notes.size())));
    notes.subList(first, notes.size()).clear();
  }

  private boolean isUnderTest(Member member) {
    return execution.routine != null
        || SubjectLoader.isUsers(member.getDeclaringClass())
        || !Modifier.isStatic(member.getModifiers());
  }

  List<Note> finish() {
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
    seen.clear();
    for (variable = 0; variable < execution.at; variable++) {
      Object value = execution.values[variable];
      if (Mocks.isMock(value) && seen.add(value)) {
        Calls.on(value, execution.values, access).forEach(it -> add(Path.START, void.class, it));
      }
    }
    return notes;
  }

  /** Drops the notes on an unchanged input, except for `toString()` if the input is mutable. */
  private void dropIfAsGiven(List<Note> state) {
    if (describe(state).equals(givens.get(variable))) {
      boolean canChange =
          !state.isEmpty() && Snapshot.hasChangeableField(execution.values[variable]);
      state.removeIf(note -> !canChange || !note.path.text.equals(".toString()"));
    }
  }

  private void finalState() {
    Object value = execution.values[variable];
    Member member = execution.members[variable];
    Class<?> declared = execution.declared[variable];
    if (Values.isSimple(value) || Mocks.isMock(value)) {
      return;
    } else if (value.getClass().isArray()) {
      if (member == null || execution.involved[variable]) {
        note(Path.START, value, declared);
      }
      elements(value, declared);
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
      note(Path.START.then(".getClass()", Object::getClass), actual, Class.class);
    }
    cast = isTelling && declared == Object.class ? actual : null;
    Type generic = member instanceof Method ? ((Method) member).getGenericReturnType() : declared;
    // A constant is looked into only by a test that is about nothing else.
    int levels = !(member instanceof Field) ? 2 : execution.values.length == 1 ? 1 : 0;
    state(Path.START, value, cast == null ? declared : cast, generic, levels);
    cast = null;
  }

  /** Notes the first few elements of an object array, whose own note has only its length. */
  private void elements(Object array, Class<?> type) {
    Class<?> element = type.getComponentType();
    if (element == null || element.isPrimitive() || element == String.class) {
      return;
    }
    Object[] all = (Object[]) array;
    boolean isResult = execution.members[variable] != null;
    for (int i = 0; isResult && i < Math.min(all.length, MOST_ELEMENTS); i++) {
      int index = i;
      part(Path.START.then("[" + i + "]", it -> ((Object[]) it)[index]), all[i], element, 0);
    }
  }

  /** If the class overrides `equals`, notes an equal earlier object, or else an unequal one. */
  private void compareWithEarlier() {
    Object value = execution.values[variable];
    if (Values.isSimple(value)
        || Mocks.isMock(value)
        || !Boolean.TRUE.equals(attempt(() -> hasOwnEquals(value)))) {
      return;
    }
    Expected found = null;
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
        found = alike == FAILED ? null : equalTo(earlier, (Boolean) alike);
        break;
      } else if (Boolean.FALSE.equals(quietly(other, () -> value.equals(other)))) {
        int at = earlier;
        found = new Expected(Json.object("unequal", at), (it, all) -> !it.equals(all[at]));
      }
    }
    if (found != null) {
      add(Path.START, Object.class, found);
    }
  }

  private static Expected equalTo(int other, boolean hasItsHash) {
    return new Expected(
        Json.object("equal", Arrays.asList(other, hasItsHash)),
        (it, all) ->
            all[other].equals(it) && (!hasItsHash || all[other].hashCode() == it.hashCode()));
  }

  private static boolean hasOwnEquals(Object value) throws NoSuchMethodException {
    return SubjectLoader.isUsers(
        value.getClass().getMethod("equals", Object.class).getDeclaringClass());
  }

  /** The exception's message, if the test threw one and the user's own code chose all of it. */
  String message() {
    Throwable thrown = execution.thrown;
    if (execution.ending != Execution.Ending.THREW) {
      return null;
    }
    StackTraceElement[] frames = thrown.getStackTrace();
    // `Optional.orElseThrow` and the like throw what the user's code has made.
    boolean isFromJvm = Execution.isAccident(thrown) || thrown instanceof ArithmeticException;
    if (thrown.getCause() != null
        || !execution.isExplicit && (isFromJvm || frames.length == 0)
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
  private void state(Path path, Object value, Class<?> type, Type generic, int levels) {
    int before = notes.size();
    boolean prints = Boolean.TRUE.equals(quietly(value, () -> Values.printsItsValue(value, 0)));
    // For a nested object with a meaningful `toString()`, skip the getters.
    if (levels > 0 && SubjectLoader.isUsers(type) && (path == Path.START || !prints)) {
      getters(path, value, type, levels);
    }
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      Object size = quietly(value, () -> sizeOf(value));
      if (notes.size() == before && size != FAILED) {
        note(path.thenOfJdk(".size()", Observer::sizeOf), size, int.class);
      }
      if (Integer.valueOf(0).equals(size) || listItems(path, value, type, generic, levels)) {
        return;
      }
    } else if (type == Optional.class) {
      Object content = ((Optional<?>) value).orElse(null);
      Path presence = path.thenOfJdk(".isPresent()", it -> ((Optional<?>) it).isPresent());
      note(presence, content != null, boolean.class);
      if (content != null) {
        part(path.then(".get()", it -> ((Optional<?>) it).get()), content, itemOf(generic), levels);
      }
      return;
    } else if (type == Date.class) {
      Path time = path.then(".getTime()", it -> ((Date) it).getTime());
      note(time, ((Date) value).getTime(), long.class);
    } else if (type == ByteArrayOutputStream.class) {
      Path bytes = path.then(".toByteArray()", it -> ((ByteArrayOutputStream) it).toByteArray());
      note(bytes, ((ByteArrayOutputStream) value).toByteArray(), byte[].class);
    }
    if (prints) {
      Object text = quietly(value, value::toString);
      note(path.then(".toString()", Object::toString), text, String.class);
    }
  }

  private static Object sizeOf(Object value) {
    return value instanceof Map ? ((Map<?, ?>) value).size() : ((Collection<?>) value).size();
  }

  /** Notes a list's items, and says whether one note holds them all. */
  private boolean listItems(Path path, Object value, Class<?> type, Type generic, int levels) {
    Object copy =
        List.class.isAssignableFrom(type) ? quietly(value, ((List<?>) value)::toArray) : FAILED;
    if (copy == FAILED) {
      return false;
    }
    Object[] items = (Object[]) copy;
    // A list that the test fills itself would only be compared with itself.
    int known = path == Path.START && execution.members[variable] == null ? 0 : execution.at;
    Expected all = Values.items(items, Arrays.copyOf(execution.values, known), access);
    if (all != null) {
      add(path, type, all);
    }
    for (int i = 0; all == null && levels > 0 && i < Math.min(items.length, MOST_ELEMENTS); i++) {
      int index = i;
      Path item = path.then(".get(" + i + ")", it -> ((List<?>) it).get(index));
      part(item, items[i], itemOf(generic), 1);
    }
    return all != null;
  }

  /** The `T` of `List<T>` or `Optional<T>`, if a test can name it, and otherwise Object. */
  private Class<?> itemOf(Type generic) {
    boolean isJdks =
        generic instanceof ParameterizedType
            && !SubjectLoader.isUsers((Class<?>) ((ParameterizedType) generic).getRawType());
    Type item = isJdks ? ((ParameterizedType) generic).getActualTypeArguments()[0] : null;
    boolean isNameable = item instanceof Class && access.canName((Class<?>) item);
    return isNameable ? (Class<?>) item : Object.class;
  }

  private void part(Path path, Object value, Class<?> type, int levels) {
    if (note(path, value, type) || Values.isSimple(value) || !type.isInstance(value)) {
      return;
    }
    Expected same = Values.same(value, execution.values, execution.at);
    if (same != null) {
      add(path, type, same);
    } else if (!Mocks.isMock(value)) {
      state(path, value, type, type, levels);
    }
  }

  private void getters(Path before, Object value, Class<?> type, int levels) {
    int limit = notes.size() + MOST_NOTES_ON_OBJECT;
    for (Getter getter : getters.get(type)) {
      if (notes.size() >= limit) {
        return;
      }
      Object result = quietly(value, () -> getter.from(value));
      Path path = before.then(getter.text, getter, getter.mayThrow);
      if (result == FAILED
          || result == value
          || note(path, result, getter.result)
          || Values.isSimple(result)
          || !access.canName(getter.result)) {
        continue;
      }
      Expected same = Values.same(result, execution.values, execution.at);
      // The state of one of the test's own objects is asserted through its variable.
      if (same == null || !SubjectLoader.isUsers(result.getClass())) {
        state(path, result, getter.result, getter.genericResult, levels - 1);
      } else {
        add(path, getter.result, same);
      }
    }
  }

  /** Runs a call, and returns FAILED if it throws or has side effects, which are undone. */
  private Object quietly(Object on, Callable<Object> call) {
    Snapshot own = untouched.beyond(on);
    int mockCalls = Mocks.callCount();
    Object result = attempt(call);
    boolean hadEffect = own.restore() | untouched.restore() | Mocks.forgetCallsAfter(mockCalls);
    return hadEffect ? FAILED : result;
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

  private boolean note(Path path, Object value, Class<?> type) {
    Expected expected = value == FAILED ? null : Values.expected(value, type, access);
    if (expected != null) {
      add(path, type, expected);
    }
    return expected != null;
  }

  private void add(Path path, Class<?> type, Expected expected) {
    notes.add(new Note(variable, atEnd, cast, path, type, expected));
  }
}
