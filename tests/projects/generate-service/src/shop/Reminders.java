package shop;

public class Reminders {
    @Inject private Orders orders;
    @Inject Mailer mailer;

    public boolean remind(long orderId) {
        Order order = orders.findById(orderId).orElse(null);
        if (order == null || order.isPaid()) {
            return false;
        }
        mailer.send(order.getCustomer(), "please pay");
        return true;
    }
}
