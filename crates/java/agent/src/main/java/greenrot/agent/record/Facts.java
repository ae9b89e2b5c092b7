package greenrot.agent.record;

/** Formats the lines of the facts file. Keep them in step with `Fact` in `facts.rs`. */
public final class Facts {
  private Facts() {}

  public static String ran(String framework) {
    return new Json("ran").put("framework", framework).line();
  }

  public static String has(String resource) {
    return new Json("has").put("resource", resource).line();
  }

  public static String loaded(int file, boolean beforeJava8) {
    return new Json("loaded").put("file", file).put("before_java_8", beforeJava8).line();
  }

  public static String call(int file, int point, String owner, String descriptor) {
    Json fact = new Json("call").put("file", file).put("point", point);
    return fact.put("class", owner).put("descriptor", descriptor).line();
  }

  public static String operand(int file, int point, int position, String descriptor, boolean isEnum) {
    Json fact = new Json("operand").put("file", file).put("point", point).put("position", position);
    return fact.put("descriptor", descriptor).put("is_enum", isEnum).line();
  }
}
