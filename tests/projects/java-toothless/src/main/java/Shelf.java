import java.util.ArrayList;
import java.util.List;

public class Shelf {
  public enum State { BARE, STOCKED }

  public interface Board {
    void post(String title);
  }

  private final List<String> titles = new ArrayList<>();

  public void add(String title) {
    if (title.isEmpty()) {
      throw new IllegalArgumentException("a book needs a title");
    }
    titles.add(title);
  }

  public boolean take(String title) {
    return titles.remove(title);
  }

  public List<String> titles() {
    return titles;
  }

  public int count() {
    return titles.size();
  }

  public Integer room() {
    return 40 - count();
  }

  public String first() {
    return titles.isEmpty() ? null : titles.get(0);
  }

  public boolean isBare() {
    return titles.isEmpty();
  }

  public State state() {
    return isBare() ? State.BARE : State.STOCKED;
  }

  public void announce(Board board) {
    titles.forEach(board::post);
  }
}
