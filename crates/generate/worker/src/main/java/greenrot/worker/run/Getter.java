package greenrot.worker.run;

import greenrot.worker.describe.Access;
import greenrot.worker.describe.Universe;
import greenrot.worker.load.SubjectLoader;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A public field, or a method without parameters, that may show an object's state. */
final class Getter implements Path.Step {
  final String text;
  final Class<?> result;
  final Type genericResult;
  final boolean mayThrow;
  private final Member member;

  private Getter(Member member) {
    this.member = member;
    ((AccessibleObject) member).setAccessible(true);
    boolean isField = member instanceof Field;
    text = "." + member.getName() + (isField ? "" : "()");
    result = Universe.resultOf(member);
    genericResult =
        isField ? ((Field) member).getGenericType() : ((Method) member).getGenericReturnType();
    mayThrow = !isField && Access.throwsChecked((Method) member);
  }

  /** Lists each class's getters once. */
  static ClassValue<List<Getter>> table(Access access) {
    return new ClassValue<List<Getter>>() {
      @Override
      protected List<Getter> computeValue(Class<?> type) {
        List<Member> members = new ArrayList<>(Arrays.asList(type.getFields()));
        members.sort(Comparator.comparing(Member::getName));
        members.addAll(access.methodsOf(type));
        List<Getter> getters = new ArrayList<>();
        members.stream().filter(Getter::isGetter).forEach(it -> getters.add(new Getter(it)));
        return getters;
      }
    };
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

  @Override
  public Object from(Object value) throws ReflectiveOperationException {
    return member instanceof Field ? ((Field) member).get(value) : ((Method) member).invoke(value);
  }
}
