package cart;

import java.util.List;

public class Cart {
  public List<String> lines() {
    return List.of();
  }
}
