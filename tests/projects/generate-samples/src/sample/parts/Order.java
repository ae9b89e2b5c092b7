package sample.parts;

public final class Order {
    private final int quantity;

    private Order(int quantity) {
        this.quantity = quantity;
    }

    public int quantity() {
        return quantity;
    }

    public static final class Builder {
        private int quantity;

        public Builder quantity(int quantity) {
            this.quantity = quantity;
            return this;
        }

        public Order build() {
            return new Order(quantity);
        }
    }
}
