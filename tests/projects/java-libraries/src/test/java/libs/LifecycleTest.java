package libs;

import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LifecycleTest implements Contract {
  private final List<Integer> none = List.of();

  static class Watchdog implements AfterEachCallback {
    @Override
    public void afterEach(ExtensionContext context) {
      for (String tag : context.getTags()) assertFalse(tag.isEmpty()); // expect: fully-rotten empty-loop note
    }
  }

  @BeforeAll
  static void once() {
    assertEquals(2, words().count());
  }

  static Stream<Object> words() {
    return Stream.of((Object) new String[] {"a"}, new String[] {"b"}).map(it -> org.junit.jupiter.params.provider.Arguments.of(it));
  }

  @Override
  public List<Integer> numbers() {
    return none;
  }

  @Test
  @ExtendWith(Watchdog.class)
  void extended() {
    assertTrue(none.isEmpty(), () -> "a message may call a helper: " + worded());
  }

  private String worded() {
    assertNotNull(none);
    return none.toString();
  }

  @RepeatedTest(2)
  void repeated(RepetitionInfo info) {
    if (info.getCurrentRepetition() == 2) assertEquals(2, info.getTotalRepetitions());
  }

  @Test
  void overloaded() {
    assertTrue(none.isEmpty());
  }

  @ParameterizedTest
  @MethodSource("words")
  void overloaded(String[] words) {
    if (words.length > 1) assertEquals("b", words[1]); // expect: context-dependent branch-not-taken warning
  }

  @ParameterizedTest
  @MethodSource("words")
  void everyCaseIsSkipped(String[] words) {
    assumeTrue(words.length > 1);
    assertEquals("b", words[1]);
  }

  @TestFactory
  Stream<DynamicTest> factoryOfNothing() {
    return none.stream().map(each -> dynamicTest("each", () -> assertTrue(each > 0))); // expect: fully-rotten never-called error
  }

  @TestFactory
  Stream<DynamicNode> factoryOfContainers() {
    return Stream.of(dynamicContainer("outer]/[", Stream.of(dynamicTest("inner", () -> {
      for (int each : none) assertTrue(each > 0); // expect: fully-rotten empty-loop error
    }))));
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void timeouts() {
    assertTimeoutPreemptively(Duration.ofSeconds(60), () -> assertTrue(none.isEmpty()));
  }

  @Test
  @Disabled
  void disabled() {
    assertFalse(none.isEmpty());
  }
}

interface Contract {
  List<Integer> numbers();

  @Test
  default void fromAnInterface() {
    numbers().forEach(Assertions::assertNotNull); // expect: fully-rotten never-called error
  }
}
