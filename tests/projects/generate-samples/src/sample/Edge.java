package sample;

/** Only the one value at the boundary tells `<` from `<=`. */
public class Edge {
    private Edge() {}

    public static boolean isLow(int x) {
        return x * 3L + 17 < 90_020;
    }
}
