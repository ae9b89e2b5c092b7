package sample;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sample.parts.Order;
import sample.parts.Shape;
import sample.parts.Token;

/** Package-private, with a branch behind each kind of input. */
class Inputs<T extends Comparable<T>> {
    enum Size { SMALL, LARGE }

    private final T limit;

    Inputs(T limit) {
        this.limit = limit;
    }

    boolean exceeds(T value) {
        return value.compareTo(limit) > 0;
    }

    static int primitives(byte b, short s, char c, long l, float f, double d, boolean z) {
        return b == 3 && s < 0 && c == 'q' && l > 1L << 40 && f > 0.5f && d < 0 && z ? 1 : 0;
    }

    static String size(Size size) {
        return size == Size.LARGE ? "large" : "small";
    }

    static int grid(int[][] cells) {
        return cells.length > 1 && cells[1].length > 0 && cells[1][0] == 77 ? 1 : 0;
    }

    static int words(List<String> words, Set<? extends Number> numbers) {
        return words.contains("two") && !numbers.isEmpty() ? 1 : 0;
    }

    static int stock(Map<String, List<Integer>> stock) {
        return stock.containsKey("tea") && stock.get("tea").size() > 1 ? 1 : 0;
    }

    static <E> E first(Collection<E> items) {
        return items.isEmpty() ? null : items.iterator().next();
    }

    static int built(Order order) {
        return order.quantity() == 12 ? 1 : 0;
    }

    static int made(Token token) {
        return token.isSigned() ? 1 : 0;
    }

    static int subtype(Shape shape) {
        return shape.corners() == 4 ? 1 : 0;
    }

    static String pick(Object value) {
        return "object";
    }

    static String pick(String value) {
        return value == null ? "none" : "string";
    }

    static String pick(long value) {
        return "long";
    }

    static Iterator<Integer> countdown(final int from) {
        return new Iterator<Integer>() {
            private int left = from;

            public boolean hasNext() {
                return left > 0;
            }

            public Integer next() {
                return left--;
            }
        };
    }

    class Cursor {
        T limit() {
            return limit;
        }
    }
}
