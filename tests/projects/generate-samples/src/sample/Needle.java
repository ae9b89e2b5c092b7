package sample;

/** Each method hides one goal behind values that are neither constants nor operands. */
public class Needle {
    private Needle() {}

    public static String find(int x, int y) {
        if (x * 3L + 17 == 90_020) {
            if (y * 7L - x == 47_776) {
                return "needle";
            }
        }
        return "hay";
    }
}
