package shop;

import java.util.Optional;

public interface Orders {
    Optional<Order> findById(long id);

    void save(Order order);

    int count();
}
