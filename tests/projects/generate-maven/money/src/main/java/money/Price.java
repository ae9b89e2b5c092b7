package money;

public class Price {
    public final int cents;

    public Price(int cents) {
        this.cents = cents;
    }
}
