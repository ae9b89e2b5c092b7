package shop;

import money.Price;

public class Cart {
    private int total;

    public void add(Price price) {
        total += price.cents;
    }

    public int getTotal() {
        return total;
    }
}
