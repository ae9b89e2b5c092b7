package greenrot.agent.mutate;

import greenrot.agent.runners.Case;

/** A key names a case so that a {@link Driver} can run it: the framework, a space and a selector. */
public final class Keys {
  private Keys() {}

  static String of(Case test) {
    switch (test.framework) {
      case PLATFORM:
        return start(test) + test.id;
      case JUNIT4:
        return start(test) + (test.className == null ? test.id : test.className) + ' ' + steady(test.id);
      default:
        return start(test) + test.className + ' ' + test.method;
    }
  }

  /** What the keys of a group's cases start with. JUnit 4 names a group by its class. */
  static String prefixOf(Case group) {
    String own = group.className == null ? group.id : group.className;
    return start(group) + (group.framework == Case.Framework.PLATFORM ? group.id : own + ' ');
  }

  /** Removes the objects' addresses from a display name, because they differ in each JVM. */
  public static String steady(String name) {
    return name.indexOf('@') < 0 ? name : name.replaceAll("(@|/0x)[0-9a-f]+", "@");
  }

  /** The part before the first space. */
  public static String head(String text) {
    return text.substring(0, text.indexOf(' '));
  }

  public static String tail(String text) {
    return text.substring(text.indexOf(' ') + 1);
  }

  private static String start(Case test) {
    return test.framework.name().concat(" ");
  }
}
