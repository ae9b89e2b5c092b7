package greenrot.worker.mock;

import greenrot.worker.describe.Access;
import greenrot.worker.fixture.Fixtures;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Mockito's matchers for any argument of a method, as source. */
public final class Matchers {
  private static final String HOLDER = "`org.mockito.ArgumentMatchers#";

  private Matchers() {}

  public static List<String> of(Class<?> mocked, Method method) {
    boolean isOverloaded =
        Access.lineage(mocked).stream()
            .flatMap(it -> Stream.of(it.getDeclaredMethods()))
            .filter(it -> !it.isSynthetic() && it.getName().equals(method.getName()))
            .filter(it -> it.getParameterCount() == method.getParameterCount())
            .anyMatch(it -> !Arrays.equals(it.getParameterTypes(), method.getParameterTypes()));
    List<String> matchers = new ArrayList<>();
    for (Class<?> type : method.getParameterTypes()) {
      String name = type.getName();
      if (type.isPrimitive()) {
        String word = Character.toUpperCase(name.charAt(0)) + name.substring(1);
        matchers.add(HOLDER + "any" + word + "`()");
      } else if ((isOverloaded || method.isVarArgs()) && type != Object.class) {
        matchers.add(HOLDER + "any`(" + Fixtures.mention(type) + ".class)");
      } else {
        matchers.add(HOLDER + "any`()");
      }
    }
    return matchers;
  }
}
