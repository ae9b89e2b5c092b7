package greenrot.agent.plan;

/** A landmark that can be found both in the source and in bytecode, usually a call by name. */
public final class Anchor {
  public static final String FUNCTION = "<function>";
  public static final String ASSERT = "<assert>";
  public static final String RETURN = "<return>";
  public static final String THROW = "<throw>";
  public static final String CATCH = "<catch>";
  /** The prefix of a constructor call's name. The class's simple name follows it. */
  public static final String NEW = "new ";

  /** What it means if the bytecode lacks the anchor. The order matches `Absence` in `plan.rs`. */
  public enum Absence {
    UNCLEAR,
    DROPPED,
    STALE
  }

  private static final Absence[] ABSENCES = Absence.values();

  /** The anchor's position in its function's order of evaluation. */
  public final int order;
  public final String name;
  /** The lines of the whole statement, since compilers differ on the line of a call. */
  public final int firstLine;
  public final int lastLine;
  public final Absence absence;
  /** Whether the anchor is in a `finally`, which is compiled once for each way out of a `try`. */
  public final boolean copied;
  /** Tells the `finally` blocks of a function apart. */
  public final int copiedWith;
  /** Whether operands pass through hidden variables, so the stack does not show their start. */
  public final boolean spills;
  /** Whether the front end wants to know which method the call resolves to. */
  public final boolean wantsTarget;

  /** The front end wants to know the static type of each argument. */
  public final boolean wantsOperands;

  /** The point of a suspicion about the call's result, or about what is caught; or -1. */
  public final int look;
  /** The point to hit when the anchor's evaluation begins, or -1. */
  public final int point;
  /** The point to hit when the anchor's statement begins, or -1. */
  public final int statement;
  /** The point to hit after the operands are evaluated, just before the call itself, or -1. */
  public final int call;
  /** The site that has failed if this instruction throws, or -1. */
  public final int site;
  /** The index of the lambda or method reference that the anchor creates, or -1. */
  public final int function;

  Anchor(Input in, String[] names, int order, int base) {
    this.order = order;
    name = names[in.number()];
    firstLine = in.number();
    lastLine = firstLine + in.number();
    int flags = in.number();
    absence = ABSENCES[flags & 3];
    copied = (flags & 4) != 0;
    copiedWith = flags >> 6;
    spills = (flags & 8) != 0;
    wantsTarget = (flags & 16) != 0;
    wantsOperands = (flags & 32) != 0;
    point = in.point(base);
    statement = in.point(base);
    call = in.point(base);
    site = in.point(base);
    look = in.point(base);
    function = in.optional();
  }
}
