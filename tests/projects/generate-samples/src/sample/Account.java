package sample;

import java.io.IOException;

/** Six callable methods; `close` never returns; three exceptions, one of each kind. */
public class Account {
    private int balance;

    public void deposit(int amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException("not positive");
        }
        balance += amount;
    }

    public int getBalance() {
        return hidden();
    }

    int share(int people) {
        return balance / people;
    }

    public void close() throws IOException {
        throw new IOException("cannot close");
    }

    private int hidden() {
        return balance;
    }

    public static class Terms {
        private Terms() {}

        public static char grade() {
            return 'A';
        }
    }
}
