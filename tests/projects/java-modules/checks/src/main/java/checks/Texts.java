package checks;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;

/** In the main sources of a module that only tests depend on. */
public class Texts {
  public static void noneIsBlank(List<String> texts) {
    for (String text : texts) assertFalse(text.isBlank()); // expect: fully-rotten empty-loop error
  }
}
