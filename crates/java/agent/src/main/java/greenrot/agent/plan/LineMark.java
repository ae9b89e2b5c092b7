package greenrot.agent.plan;

/** A statement with no anchor that is alone on its lines, so any code there marks its start. */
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
