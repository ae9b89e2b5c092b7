package greenrot.worker.weave;

import greenrot.worker.wire.Json;
import java.util.Locale;

/** One small fault that {@link Schemata} can turn on. `mutants.rs` says what each operator does. */
public final class Mutant {
  enum Operator {
    BODY,
    BRANCH,
    NEGATION,
    BOUNDARY,
    CASE,
    HANDLER,
    ARITHMETIC,
    RESULT,
    CALL,
    BYPASS,
    ASSIGNMENT,
    CONSTANT,
    OVERFLOW
  }

  private final int routine;
  private final int line;
  private final Operator operator;

  /** The method, field or exception that the mutant is about, or "". */
  private final String subject;

  boolean isGenerated;

  Mutant(int routine, int line, Operator operator, String subject) {
    this.routine = routine;
    this.line = line;
    this.operator = operator;
    this.subject = subject;
  }

  public Object describe() {
    return Json.object(
        "routine", routine,
        "line", line,
        "is_generated", isGenerated,
        "operator", operator.name().toLowerCase(Locale.ROOT),
        "subject", subject);
  }
}
