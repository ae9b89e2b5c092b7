package greenrot.worker.describe;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The members of the JDK that tests may use to make inputs. */
final class JdkInputs {
  private static final Pattern VALUE_CLASSES =
      Pattern.compile("java\\.(math|text|time|time\\.\\w+|util|util\\.concurrent\\.atomic)\\.\\w+");
  private static final Pattern NOT_VALUES =
      Pattern.compile(".*(Timer|Formatter|Scanner|Loader|Bundle|Clock|Random|Calendar).*");

  private final List<Member> listed = new ArrayList<>();

  JdkInputs() {
    InputStream table = JdkInputs.class.getResourceAsStream("jdk-inputs.txt");
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(table, StandardCharsets.UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (!line.startsWith("#")) {
          add(line.split(" "));
        }
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private void add(String[] words) {
    Class<?> owner;
    try {
      owner = Class.forName(words[0], false, ClassLoader.getSystemClassLoader());
    } catch (ClassNotFoundException moduleLeftOut) {
      return;
    }
    List<String> wanted = Arrays.asList(words);
    publicMembers(owner).stream().filter(it -> wanted.contains(shortName(it))).forEach(listed::add);
  }

  private static List<Member> publicMembers(Class<?> owner) {
    List<Member> members = new ArrayList<>(Arrays.asList(owner.getConstructors()));
    members.addAll(Arrays.asList(owner.getMethods()));
    members.addAll(Arrays.asList(owner.getFields()));
    members.removeIf(member -> member.isSynthetic() || member.getDeclaringClass() != owner);
    members.sort(Comparator.comparing(Member::toString));
    return members;
  }

  private static String shortName(Member member) {
    if (member instanceof Field) {
      return member.getName();
    }
    List<String> types = new ArrayList<>();
    for (Class<?> type : ((Executable) member).getParameterTypes()) {
      types.add(type.getSimpleName());
    }
    return (member instanceof Method ? member.getName() : "new")
        + "(" + String.join(",", types) + ")";
  }

  /** The listed members that return this type, or else a value class's own factories. */
  List<Member> makersOf(Class<?> type) {
    List<Member> found = new ArrayList<>();
    for (Member member : listed) {
      Class<?> result = Universe.resultOf(member);
      // Nearly everything is an Object, Serializable or Comparable; literals serve for those.
      boolean isVague = type.isAssignableFrom(String.class) && type != CharSequence.class;
      if (isVague ? result == type : type.isAssignableFrom(result)) {
        found.add(member);
      }
    }
    String name = type.getName();
    boolean isValue = VALUE_CLASSES.matcher(name).matches() && !NOT_VALUES.matcher(name).matches();
    boolean isContainer = Iterable.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    if (found.isEmpty()
        && (type.isEnum() || Throwable.class.isAssignableFrom(type) || isValue && !isContainer)) {
      for (Member member : publicMembers(type)) {
        boolean needsNoReceiver =
            member instanceof Constructor
                ? !Modifier.isAbstract(type.getModifiers())
                : Modifier.isStatic(member.getModifiers());
        if (needsNoReceiver
            && Universe.resultOf(member) == type
            && (member instanceof Field || !type.isEnum())
            && !member.getName().matches("now|getDefault|systemDefault")) {
          found.add(member);
        }
      }
    }
    return found;
  }
}
