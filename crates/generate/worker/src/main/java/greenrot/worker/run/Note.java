package greenrot.worker.run;

import greenrot.worker.wire.Json;
import java.util.Map;

/** Something that a test could assert. It can be checked in another run of the same test. */
final class Note {
  /** What a value must be. `variables` are those of the run in which it is checked. */
  interface Check {
    boolean accepts(Object actual, Object[] variables);
  }

  /** An expected value, as `oracle.rs` reads it and as a check. */
  static final class Expected {
    final Object described;
    final Check check;

    Expected(Object described, Check check) {
      this.described = described;
      this.check = check;
    }
  }

  final int variable;
  final boolean atEnd;
  final Path path;
  final Map<String, Object> described;
  private final Check check;

  /** `cast` is the class that the variable must be cast to for the path, or null. */
  Note(int variable, boolean atEnd, Class<?> cast, Path path, Class<?> type, Expected expected) {
    this.variable = variable;
    this.atEnd = atEnd;
    this.path = path;
    check = expected.check;
    described =
        Json.object(
            "variable", variable,
            "at_end", atEnd,
            "cast", cast == null ? null : cast.getName(),
            "path", path.text,
            "is_of_container", path.endsInJdk,
            "is_primitive", type.isPrimitive(),
            "throws", path.mayThrow,
            "expected", expected.described);
  }

  boolean holds(Object[] variables) {
    try {
      return check.accepts(path.reader.from(variables[variable]), variables);
    } catch (Exception | Error failed) {
      return false;
    }
  }
}
