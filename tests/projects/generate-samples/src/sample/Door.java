package sample;

/** `open` reaches the deep branch of `check` with ease, but only a direct call counts. */
public class Door {
    private Door() {}

    public static boolean open() {
        return check(30_000 + Integer.parseInt("1"));
    }

    public static boolean check(int code) {
        if (code * 3L + 17 == 90_020) {
            return true;
        }
        return false;
    }
}
