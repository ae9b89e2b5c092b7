package shop;

/** A collaborator without an interface. */
public class Mailer {
    private final Bank bank;

    public Mailer(Bank bank) {
        this.bank = bank;
    }

    public void send(String customer, String text) {
        throw new IllegalStateException("there is no mail server");
    }
}
