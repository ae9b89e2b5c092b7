package greenrot.agent.plan;

/** A statement without an anchor that has its lines to itself: any code on them shows it began. */
public final class LineMark {
  public final int point;
  public final int firstLine;
  public final int lastLine;

  LineMark(Input in, int base) {
    point = base + in.number();
    firstLine = in.number();
    lastLine = in.number();
  }
}
