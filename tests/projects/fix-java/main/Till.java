import java.util.ArrayList;
import java.util.List;

public class Till {
  public interface Listener {
    void charged(int amount);
  }

  public final List<Integer> log = new ArrayList<Integer>();

  public int charge(int amount) {
    log.add(amount);
    if (amount < 0) {
      throw new IllegalArgumentException("negative amount");
    }
    return amount;
  }

  public List<Integer> refunds() {
    return new ArrayList<Integer>();
  }

  public void subscribe(Listener listener) {}
}
