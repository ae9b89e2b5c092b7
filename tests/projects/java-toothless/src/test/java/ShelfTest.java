import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShelfTest {
  private final Shelf shelf = new Shelf();
  private Shelf forgotten;

  @Test
  void primitive() {
    assertNotNull(shelf.isBare(), "the shelf is bare"); // expect: cannot-fail always-true error
  }

  @Test
  void unrelated() {
    assertNotEquals(shelf.state(), "BARE"); // expect: cannot-fail always-true warning
  }

  @Test
  void itself() {
    int count = shelf.count();
    assertEquals(count, count); // expect: cannot-fail always-true error
  }

  @Test
  void orTrue() {
    assertTrue(shelf.count() == 1 || true); // expect: cannot-fail always-true warning
  }

  @Test
  void question() {
    shelf.titles().contains("Emma"); // expect: cannot-fail dropped-result warning
  }

  @Test
  void noItems() {
    assertThat(shelf.titles()).allMatch(String::isEmpty); // expect: cannot-fail vacuous warning
  }

  @Test
  void nullField() {
    assertThrows(Exception.class, () -> forgotten.add("")); // expect: cannot-fail broad-raises error
  }

  @Test
  void nullFieldInATry() {
    try {
      forgotten.add("");
      fail();
    } catch (RuntimeException expected) { // expect: cannot-fail broad-raises error
    }
  }

  @Test
  void twoCalls() {
    assertThrows(IllegalArgumentException.class, () -> {
      shelf.add("");
      shelf.add(" "); // expect: cannot-fail unreached-call error
    });
  }

  @Test
  void handler() {
    try {
      assertEquals(0, shelf.count()); // expect: cannot-fail swallowed error
    } catch (Throwable error) {
      error.printStackTrace();
    }
  }

  @Test
  void thread() throws Exception {
    Thread thread = new Thread(() -> assertEquals(0, shelf.count())); // expect: cannot-fail swallowed warning
    thread.start();
    thread.join();
  }

  @Test
  void notJudged() {
    assertThatCode(() -> shelf.add("Emma")); // expect: cannot-fail unfinished error
  }

  @Test
  void ownStub() {
    Shelf stub = mock(Shelf.class);
    when(stub.count()).thenReturn(3);
    int count = stub.count();
    assertEquals(3, count); // expect: cannot-fail mock-only warning
  }

  @Test
  void idleMock() {
    Shelf.Board board = mock(Shelf.Board.class);
    shelf.announce(title -> {});
    verifyNoInteractions(board); // expect: cannot-fail mock-only error
  }

  @Test
  void ownSum() {
    int count = List.of("Emma", "Kim").size();
    assertEquals(2, count); // expect: cannot-fail never-exercised warning
  }

  public void startsBare() { // expect: never-run not-collected warning
    assertTrue(shelf.isBare());
  }

  @Test
  void soundLookAlikes() {
    Shelf.Board board = mock(Shelf.Board.class);
    assertNotNull(shelf.room());
    assertNotEquals(shelf, "a shelf");
    assertEquals(shelf, shelf);
    assertThrows(Exception.class, () -> shelf.add(null));
    assertThrows(Exception.class, () -> shelf.first().length());
    assertThrows(Exception.class, () -> {
      String first = shelf.first();
      first.length();
    });
    assertNotNull((int) shelf.room());
    shelf.take("Emma");
    shelf.add("Emma");
    shelf.announce(board);
    verify(board).post("Emma");
    assertThat(shelf.titles()).allMatch(title -> title.length() == 4);
  }
}
