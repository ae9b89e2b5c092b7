package form;

public interface Style {
    int width();

    void apply(String text);
}
