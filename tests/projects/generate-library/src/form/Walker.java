package form;

/** Abstract, and nothing implements the interfaces that it takes. */
public abstract class Walker {
    public interface Filter {
        boolean accepts(String name);
    }

    protected abstract int steps();

    public String pace() {
        return steps() == 77 ? "brisk" : "slow";
    }

    public static String sift(Filter filter) {
        try {
            return filter.accepts("a") ? "kept" : "dropped";
        } catch (IllegalStateException error) {
            return "failed";
        }
    }

    public static void paint(Style style) {
        if (style.width() > 0) {
            style.apply("wide");
        }
    }
}
