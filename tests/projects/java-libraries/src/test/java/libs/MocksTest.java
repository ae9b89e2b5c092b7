package libs;

import static org.mockito.BDDMockito.then;
import static org.mockito.Mockito.*;

import java.util.List;
import org.easymock.EasyMock;
import org.easymock.IMocksControl;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;
import org.mockito.Mockito;

class MocksTest {
  private final List<Integer> none = List.of();

  static class Collaborator {
    void check(List<Integer> numbers) {
      numbers.forEach(Assertions::assertNotNull);
    }
  }

  @Test
  void mockito() {
    Runnable task = mock(Runnable.class);
    InOrder order = inOrder(task);
    for (int each : none) {
      order.verify(task).run(); // expect: fully-rotten empty-loop error
      inOrder(task).verify(task).run(); // expect: fully-rotten empty-loop error
      then(task).should().run(); // expect: fully-rotten empty-loop error
      verifyNoInteractions(task); // expect: fully-rotten empty-loop error
      when(task.toString()).thenReturn("a");
    }
  }

  @Test
  void verifyWithNothingAfterIt() {
    Runnable task = mock(Runnable.class);
    verify(task); // expect: cannot-fail unfinished error
    try {
      Mockito.validateMockitoUsage();
    } catch (RuntimeException unfinished) {
      // Otherwise the next use of Mockito would fail.
    }
  }

  @Test
  void verifyIsFinishedByTheNextStatement() {
    Runnable task = mock(Runnable.class);
    task.run();
    verify(task); // expect: cannot-fail mock-only error
    task.run();
  }

  @Test
  void mockitoRetransformsAClassOfTestCode() {
    Collaborator spy = spy(new Collaborator());
    spy.check(List.of(1));
    verify(spy).check(anyList());
  }

  @Test
  void easyMock() {
    IMocksControl control = EasyMock.createControl();
    Runnable task = control.createMock(Runnable.class);
    for (int each : none) {
      EasyMock.verify(task); // expect: fully-rotten empty-loop error
      control.verify(); // expect: fully-rotten empty-loop error
      EasyMock.replay(task);
    }
  }
}
