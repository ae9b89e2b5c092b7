package greenrot.agent.plan;

/** Something that can be told both in the source and in bytecode, mostly a call by its name. */
public final class Anchor {
  public static final String FUNCTION = "<function>";
  public static final String ASSERT = "<assert>";
  public static final String RETURN = "<return>";
  public static final String THROW = "<throw>";
  public static final String CATCH = "<catch>";
  /** Followed by the simple name of the class. */
  public static final String NEW = "new ";

  /** What it means if the bytecode lacks it. The order is that of the writer's `Absence`. */
  public enum Absence {
    UNCLEAR,
    DROPPED,
    STALE
  }

  private static final Absence[] ABSENCES = Absence.values();

  /** Its place in the order of evaluation. */
  public final int order;
  public final String name;
  /** The lines of its statement, as compilers differ on the line of a call. */
  public final int firstLine;
  public final int lastLine;
  public final Absence absence;
  /** It is in a `finally`, and so is compiled once for each way out of the `try`. */
  public final boolean copied;
  /** Tells the `finally` blocks of a function apart. */
  public final int copiedWith;
  /** Its operands pass through hidden variables, so the stack does not show where they begin. */
  public final boolean spills;
  /** The front end wants to know which method it calls. */
  public final boolean wantsTarget;
  /** Hit when its evaluation begins, or -1. */
  public final int point;
  /** Hit when its statement begins, or -1. */
  public final int statement;
  /** Hit when its operands have been evaluated, just before the call itself, or -1. */
  public final int call;
  /** The site that has failed if it throws, or -1. */
  public final int site;
  /** The unit that it defines, or -1. */
  public final int function;

  Anchor(Input in, String[] names, int order, int base) {
    this.order = order;
    name = names[in.number()];
    firstLine = in.number();
    lastLine = firstLine + in.number();
    int flags = in.number();
    absence = ABSENCES[flags & 3];
    copied = (flags & 4) != 0;
    copiedWith = flags >> 5;
    spills = (flags & 8) != 0;
    wantsTarget = (flags & 16) != 0;
    point = in.point(base);
    statement = in.point(base);
    call = in.point(base);
    site = in.point(base);
    function = in.optional();
  }
}
