package greenrot.agent.plan;

/** A function of the source, which the compiler turns into a method. */
public final class Unit {
  public static final String STATIC_INITIALIZER = "<clinit>";
  public static final String CONSTRUCTOR = "<init>";
  /** Field initializers and initializer blocks, which are compiled into each constructor. */
  public static final String INSTANCE_INITIALIZER = "<fields>";
  public static final String LAMBDA = "<lambda>";
  public static final String REFERENCE = "<reference>";

  /** The function's index within its file. */
  public final int index;
  public final String name;
  /** The internal name of its class, or "" where only the compiler knows that. */
  public final String owner;
  public final int parameters;
  public final int firstLine;
  public final int lastLine;
  /** The point of its entry, or -1. */
  public final int entry;
  /** The entry point of the outermost function around this one, or -1. */
  public final int outermostEntry;

  /** The point of a suspicion about an exception that leaves the function, or -1. */
  public final int escape;
  /** The points of this function and of those nested in it run from here up to `endPoint`. */
  public final int firstPoint;
  public final int endPoint;
  /** In the order of evaluation. */
  public final Anchor[] anchors;
  public final LineMark[] marks;

  Unit(Input in, String[] names, int index, int base) {
    this.index = index;
    name = names[in.number()];
    owner = names[in.number()];
    parameters = in.number();
    firstLine = in.number();
    lastLine = in.number();
    entry = in.point(base);
    outermostEntry = in.point(base);
    escape = in.point(base);
    firstPoint = base + in.number();
    endPoint = base + in.number();
    anchors = new Anchor[in.number()];
    for (int i = 0; i < anchors.length; i++) {
      anchors[i] = new Anchor(in, names, i, base);
    }
    marks = new LineMark[in.number()];
    for (int i = 0; i < marks.length; i++) {
      marks[i] = new LineMark(in, base);
    }
  }

  /** Whether the function is a member of a class, and not a lambda or a method reference. */
  public boolean isMethod() {
    return !name.equals(LAMBDA) && !name.equals(REFERENCE);
  }

  public boolean spans(int line) {
    return firstLine <= line && line <= lastLine;
  }
}
