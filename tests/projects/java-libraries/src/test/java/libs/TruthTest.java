package libs;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;
import org.junit.jupiter.api.Test;

class TruthTest {
  private final List<Integer> none = List.of();

  @Test
  void rotten() {
    for (int each : none) {
      assertThat(each).isGreaterThan(0); // expect: fully-rotten empty-loop error
      assertWithMessage("each").that(each).isLessThan(9); // expect: fully-rotten empty-loop error
    }
  }

  @Test
  void unfinished() {
    assertWithMessage("none").that(none); // expect: cannot-fail unfinished error
    assertThat(1.0).isWithin(0.1); // expect: cannot-fail unfinished error
  }

  @Test
  void failsThroughAChain() {
    if (!none.isEmpty()) assertWithMessage("not empty").fail();
  }
}
