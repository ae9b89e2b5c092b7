package sample;

/** No branch guides the search to a result of zero. */
public class Offset {
    private Offset() {}

    public static long of(int x) {
        return x * 3L - 90_003;
    }
}
