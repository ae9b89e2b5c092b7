package sample.parts;

public final class Tokens {
    private Tokens() {}

    public static Token issue(boolean signed) {
        return () -> signed;
    }
}
