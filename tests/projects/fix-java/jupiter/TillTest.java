import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import java.util.function.IntSupplier;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class TillTest {
  private final Till till = new Till();

  @Test
  void forcedFailures() {
    for (int refund : till.refunds()) {
      if (refund == 1) Assertions.assertTrue(false, () -> "refund " + refund);
      if (refund == 2) assertThat(false).as("refund %d", refund).isTrue();
    }
  }

  @Test
  void patternInTheCondition() {
    Object log = till.log;
    if (!(log instanceof String text)) return;
    assertThat(text).isEmpty();
  }

  @Test
  void lambdaDeclaresWhatTheAssertionReads() {
    assertThatThrownBy(() -> {
      Till other = new Till();
      other.charge(-1);
      assertThat(other.log).hasSize(1);
    }).hasMessage("negative amount");
  }

  @Test
  void allOnOneLine() {
    Assertions.assertThrows(RuntimeException.class, () -> { till.charge(-1); assertThat(till.log).hasSize(1); });
  }

  @Test
  void movedLineThrowsACheckedException() {
    Assertions.assertThrows(IllegalArgumentException.class, () -> {
      till.charge(-1);
      Thread.sleep(1);
      assertThat(till.log).hasSize(1);
    });
  }

  @Test
  void movedVariableMeetsItsNamesake() {
    Assertions.assertThrows(IllegalArgumentException.class, () -> {
      till.charge(-1);
      int size = till.log.size();
      assertThat(size).isOne();
    });
    long size = till.log.size();
    assertThat(size).isPositive();
  }

  @Test
  void assertThatStopsShort() {
    till.charge(1);
    assertThat(till.log.isEmpty());
    assertThat(till.log);
  }

  @Test
  void verifyNamesNoCall() {
    verify(mock(IntSupplier.class));
  }

  @Test
  void failIsCaughtByItsOwnTry() {
    try {
      till.charge(1);
      Assertions.fail("no failure");
    } catch (AssertionError expected) {
    }
  }

  @Test
  private void isPrivate() {
    assertThat(till.log).isEmpty();
  }

  class Inner {
    @Test
    void lacksNested() {
      assertThat(till.log).isEmpty();
    }
  }

    @Test
    void loopOverAList() {
        java.util.List<String> lines = java.util.List.of();
        for (String line : lines) {
            Assertions.assertEquals("tea", line);
        }
    }

    @Test
    void loopOverACall() {
        for (String word : " ".split(" ")) {
            Assertions.assertEquals("tea", word);
        }
    }

    @Test
    void strayReturn() {
        if (true) return;
        Assertions.assertEquals(4, "tea".length());
    }

    @Test
    void aLoopOverWhatIsAssertedToBeEmpty() {
        String[] errors = new String[0];
        for (String error : errors) {
            Assertions.assertEquals("tea", error);
        }
        Assertions.assertEquals(0, errors.length);
    }
}
