/** Compiled once, against the fixed version. */
public class Library {
    public static String viaAdded() {
        return Gate.added();
    }
}
