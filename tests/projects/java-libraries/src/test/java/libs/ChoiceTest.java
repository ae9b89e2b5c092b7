package libs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.BDDAssertions.and;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that may or must fail or not run, beside code that should have. */
class ChoiceTest {
  final List<String> items = List.of("tea", "jam");

  static Consumer<String> is(String wanted) {
    return item -> assertThat(item).isEqualTo(wanted);
  }

  static void quietly(Runnable listener) {
    try {
      listener.run();
    } catch (Throwable ignored) {
      return;
    }
  }

  @Test
  void eitherAlternativeHolds() {
    assertThat("tea").satisfiesAnyOf(it -> assertThat(it).isEqualTo("tea"), it -> assertThat(it).isEqualTo("oil"));
    assertThat("oil").satisfiesAnyOf(it -> assertThat(it).isEqualTo("tea"), it -> assertThat(it).isEqualTo("oil"));
  }

  @Test
  void alternativesInVariables() {
    Consumer<String> isTea = item -> assertThat(item).isEqualTo("tea");
    Consumer<String> isOil = item -> assertThat(item).isEqualTo("oil");
    assertThat("tea").satisfiesAnyOf(isTea, isOil);
    assertThat("tea").satisfiesAnyOf(is("oil"), is("tea"));
  }

  @Test
  void noItemIsOil() {
    assertThat(items).noneSatisfy(item -> {
      assertThat(item).startsWith("o");
      assertThat(item).endsWith("il");
    });
  }

  @Test
  void oneMoreCheckOnAnotherSystem() {
    assertEquals(2, items.size());
    assumingThat(System.getProperty("os.name").startsWith("Plan 9"), () -> assertEquals("tea", items.get(0)));
  }

  @Test
  void aFailureIsWrapped() {
    CompletableFuture<Void> work = CompletableFuture.runAsync(() -> assertEquals(3, items.size()));
    CompletionException wrapper = assertThrows(CompletionException.class, work::join);
    assertTrue(wrapper.getCause() instanceof AssertionError);
  }

  @Test
  void aListenerThrowsToShowThatItIsIgnored() {
    quietly(() -> {
      throw new AssertionError(); // expect: swallowed-failure caught warning
    });
    assertEquals(2, items.size());
  }

  @Test
  void anAlternativeExcusesNoFailureBesideIt() {
    assertThat(items).anySatisfy(item -> assertThat(item).isEqualTo("jam"));
    quietly(() -> assertEquals(3, items.size())); // expect: swallowed-failure caught error
  }

  @Test
  void navigation() {
    assertThat(List.of("tea")).singleElement();
    assertThat(items).extracting(String::length); // expect: cannot-fail unfinished error
    for (String item : List.<String>of()) {
      and.then(item).isEmpty(); // expect: fully-rotten empty-loop error
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aSkippedCaseExcusesOnlyWhatItCouldChange(int count) {
    assumeTrue(count == 0);
    assertEquals(0, count);
    for (String item : List.<String>of()) {
      assertEquals("tea", item); // expect: fully-rotten empty-loop error
    }
    for (int round = 0; round < count; round++) {
      assertEquals(0, round); // expect: fully-rotten empty-loop note
    }
  }

  @Nested
  static class Standalone { // expect: never-run not-collected error
    @Test
    void isLeftOutWithItsClass() {
      assertEquals(3, "tea".length());
    }
  }
}
