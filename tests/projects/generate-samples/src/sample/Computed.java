package sample;

/** The key is in no constant pool, and too long to find by distance in a short search. */
public class Computed {
    private Computed() {}

    public static boolean accepts(String text) {
        if (Long.toString(Long.MAX_VALUE / 7, 5).equals(text)) {
            return true;
        }
        return false;
    }
}
