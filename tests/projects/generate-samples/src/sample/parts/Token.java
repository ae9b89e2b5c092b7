package sample.parts;

public interface Token {
    boolean isSigned();
}
