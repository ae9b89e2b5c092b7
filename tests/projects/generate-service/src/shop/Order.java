package shop;

public class Order {
    private final String customer;
    private final int cents;
    private boolean paid;

    public Order(String customer, int cents) {
        this.customer = customer;
        this.cents = cents;
    }

    public String getCustomer() {
        return customer;
    }

    public int getCents() {
        return cents;
    }

    public boolean isPaid() {
        return paid;
    }

    public void markPaid() {
        paid = true;
    }
}
