package sample;

import java.util.ArrayList;
import java.util.List;

/** A test has at most 40 calls, so only leaked state could reach the deep branches. */
public class Tally {
    private static final List<String> SEEN = new ArrayList<>();
    private static int count;

    private Tally() {}

    public static int next() {
        if (++count > 100) {
            return -1;
        }
        return count;
    }

    public static int see() {
        SEEN.add("x");
        if (SEEN.size() > 100) {
            return -1;
        }
        return SEEN.size();
    }

    public static int twice(int x) {
        return 2 * x;
    }
}
