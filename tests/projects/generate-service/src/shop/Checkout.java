package shop;

import java.io.IOException;

public class Checkout {
    private final Orders orders;
    private final Bank bank;

    public Checkout(Orders orders, Bank bank) {
        this.orders = orders;
        this.bank = bank;
    }

    public String pay(long orderId) {
        Order order = orders.findById(orderId).orElseThrow(() -> new IllegalArgumentException("no such order"));
        if (order.isPaid()) {
            return "already paid";
        }
        try {
            if (!bank.charge(order.getCustomer(), order.getCents())) {
                return "declined";
            }
        } catch (IOException offline) {
            return "try later";
        }
        order.markPaid();
        orders.save(order);
        return "paid";
    }

    public int initials(String name) {
        return name.length();
    }
}
