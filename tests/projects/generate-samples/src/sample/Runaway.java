package sample;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

public class Runaway {
    public void spin() {
        while (true) {
            try {
                tame(1);
            } catch (Throwable swallowed) {
                continue;
            }
        }
    }

    public int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public void hoard() {
        List<StringBuilder> all = new ArrayList<>();
        while (true) {
            all.add(new StringBuilder(Integer.MAX_VALUE - 16));
        }
    }

    public void sleep() throws InterruptedException {
        Thread.sleep(3_600_000);
    }

    public void block() {
        new Semaphore(0).acquireUninterruptibly();
    }

    public int tame(int x) {
        return x > 5 ? 1 : 0;
    }
}
