package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.mock.Matchers;
import greenrot.worker.mock.Mocks;
import greenrot.worker.run.Note.Expected;
import greenrot.worker.wire.Json;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** What a test can verify of a mock: how often it got each call, and with which arguments. */
final class Calls {
  private Calls() {}

  static List<Expected> on(Object mock, Object[] variables, Access access) {
    List<Expected> all = new ArrayList<>();
    for (Method method : Mocks.methodsOf(mock)) {
      all.add(expected(mock, method, variables, access));
    }
    return all;
  }

  private static Expected expected(Object mock, Method method, Object[] variables, Access access) {
    List<Object[]> calls = Mocks.callsOf(mock, method);
    List<String> matchers = Matchers.of(Mocks.typeOf(mock), method);
    List<Expected> each = new ArrayList<>();
    List<Object> arguments = new ArrayList<>();
    for (int i = 0; i < method.getParameterCount(); i++) {
      Expected first = calls.isEmpty() ? null : Values.nameable(calls.get(0)[i], variables, access);
      for (Object[] call : calls) {
        Expected other = first == null ? null : Values.nameable(call[i], variables, access);
        // A bare null could select another overload.
        boolean isAlike = other != null && call[i] != null && other.described.equals(first.described);
        first = isAlike ? first : null;
      }
      each.add(first);
      arguments.add(
          Json.object("value", first == null ? null : first.described, "any", matchers.get(i)));
    }
    return new Expected(
        Json.object(
            "called",
            Json.object(
                "method", method.getName(),
                "key", Mocks.keyOf(method),
                "times", calls.size(),
                "throws", method.getExceptionTypes().length > 0,
                "arguments", arguments)),
        (it, all) -> {
          int times = 0;
          for (Object[] call : Mocks.callsOf(it, method)) {
            times += Values.areAccepted(call, each, all) ? 1 : 0;
          }
          return times == calls.size();
        });
  }
}
