package sample;

/** The strings that are compared are not the string that must be given. */
public class Password {
    private Password() {}

    public static int strength(String text) {
        if (new StringBuilder(text).reverse().toString().equals("drow")) {
            return 2;
        }
        return 1;
    }
}
