package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.mock.Matchers;
import greenrot.worker.mock.Mocks;
import greenrot.worker.run.Note.Expected;
import greenrot.worker.wire.Json;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a test can verify of a mock: how often it got each call, and with which arguments. */
final class Calls {
  private static final int MOST_CALLS = 6;

  private Calls() {}

  static List<Expected> on(Object mock, Object[] variables, Access access) {
    List<Expected> all = new ArrayList<>();
    for (Method method : Mocks.methodsOf(mock)) {
      List<Object[]> calls = Mocks.callsOf(mock, method);
      all.add(expected(mock, method, calls, variables, access));
      // Calls with different arguments can also be verified one by one.
      for (Object[] call : calls.subList(0, Math.min(calls.size(), MOST_CALLS))) {
        Expected one = expected(mock, method, Collections.singletonList(call), variables, access);
        if (all.stream().noneMatch(it -> it.described.equals(one.described))) {
          all.add(one);
        }
      }
    }
    return all;
  }

  /** Expects the calls that have the arguments which these `calls` have in common. */
  private static Expected expected(
      Object mock, Method method, List<Object[]> calls, Object[] variables, Access access) {
    List<String> matchers = Matchers.of(Mocks.typeOf(mock), method);
    List<Expected> each = new ArrayList<>();
    List<Object> arguments = new ArrayList<>();
    for (int i = 0; i < method.getParameterCount(); i++) {
      Expected first = calls.isEmpty() ? null : Values.nameable(calls.get(0)[i], variables, access);
      for (Object[] call : calls) {
        Expected other = first == null ? null : Values.nameable(call[i], variables, access);
        // A bare null could select another overload.
        boolean isAlike =
            other != null && call[i] != null && other.described.equals(first.described);
        first = isAlike ? first : null;
      }
      each.add(first);
      arguments.add(
          Json.object("value", first == null ? null : first.described, "any", matchers.get(i)));
    }
    int times = count(mock, method, each, variables);
    return new Expected(
        Json.object(
            "called",
            Json.object(
                "method", method.getName(),
                "key", Mocks.keyOf(method),
                "times", times,
                "throws", Access.throwsChecked(method),
                "arguments", arguments)),
        (it, all) -> count(it, method, each, all) == times);
  }

  private static int count(Object mock, Method method, List<Expected> each, Object[] variables) {
    int times = 0;
    for (Object[] call : Mocks.callsOf(mock, method)) {
      times += Values.areAccepted(call, each, variables) ? 1 : 0;
    }
    return times;
  }
}
