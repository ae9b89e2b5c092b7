package shop;

import java.io.IOException;

public interface Bank {
    boolean charge(String customer, int cents) throws IOException;

    void refund(String customer, int cents);
}
