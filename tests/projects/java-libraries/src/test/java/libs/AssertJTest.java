package libs;

import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.BDDAssertions.then;

import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class AssertJTest {
  private final List<Integer> none = List.of();
  private final List<Integer> some = List.of(1, 2);

  @Test
  void unfinished() {
    assertThat(some).as("described, and no more"); // expect: cannot-fail unfinished error
    assertThat(some).usingRecursiveComparison().ignoringFields("a"); // expect: cannot-fail unfinished error
    assertThatExceptionOfType(IllegalStateException.class); // expect: cannot-fail unfinished error
    assertThatCode(() -> some.get(5)); // expect: cannot-fail unfinished error
  }

  @Test
  void finished() {
    var later = assertThat(some);
    later.hasSize(2);
    then(some).as("described").contains(1);
    assertThatThrownBy(() -> some.get(5));
    assertThatExceptionOfType(IndexOutOfBoundsException.class).isThrownBy(() -> some.get(5));
  }

  @Test
  void allOfNothing() {
    assertThat(none).allSatisfy(each -> assertThat(each).isPositive()); // expect: fully-rotten never-called error
  }

  @Test
  void failuresCaughtByDesign() {
    assertThat(some).noneSatisfy(each -> assertThat(each).isNegative());
    assertThat(1).satisfiesAnyOf(one -> assertThat(one).isZero(), one -> assertThat(one).isOne());
  }

  @Test
  void lastLinkFails() {
    try {
      assertThat(some) // expect: swallowed-failure caught error
          .hasSize(2)
          .contains(3);
    } catch (Throwable ignored) {
    }
  }

  @Test
  void softAssertionsThatAreReported() {
    SoftAssertions softly = new SoftAssertions();
    softly.assertThat(some).hasSize(2);
    softly.assertAll();
    SoftAssertions handedOn = new SoftAssertions();
    handedOn.assertThat(some).hasSize(2);
    report(handedOn);
    SoftAssertions.assertSoftly(inner -> {
      for (int each : none) inner.assertThat(each).isPositive(); // expect: fully-rotten empty-loop error
    });
  }

  private static void report(SoftAssertions softly) {
    softly.assertAll();
  }

  @Test
  void insteadOfFail() {
    if (some.isEmpty()) assertThat(true).as("unreachable").isFalse(); // expect: missed-fail constant-false warning
  }
}
