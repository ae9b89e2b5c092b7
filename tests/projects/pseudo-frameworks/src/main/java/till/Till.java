package till;

import java.util.ArrayList;
import java.util.List;

public class Till {
    public final List<String> journal = new ArrayList<>();

    public long total(long price, int count) { // verdict: tested
        note(price);
        note("sold");
        return price * count;
    }

    private void note(String words) { // verdict: tested
        journal.add(words);
    }

    private void note(long price) { // verdict: pseudo-tested
        journal.add("price " + price);
    }

    public double rate(int day) { // verdict: partially-tested
        while (day > 6) {
            day -= 7;
        }
        return day == 0 ? 1.0 : 0.5;
    }

    public char[][] grid(int size) { // verdict: pseudo-tested
        return new char[size][size];
    }

    public Comparable<String> byLength() { // verdict: tested
        return new Comparable<String>() {
            @Override
            public int compareTo(String other) { // verdict: tested
                return other.length() - 1;
            }
        };
    }

    // Only the set-up of the test class runs this.
    public static Till open() { // verdict: tested
        return new Till();
    }

    public void close() { // verdict: not-covered
        journal.clear();
    }
}
