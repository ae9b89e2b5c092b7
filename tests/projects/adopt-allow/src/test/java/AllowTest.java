import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class AllowTest {
    @Test
    public void line() {
        for (int item : new int[0]) { // greenrot: allow(fully-rotten) a line comment
            assertTrue(item > 0);
        }
    }

    /**
     * greenrot: allow(empty-loop) a block comment
     */
    @Test
    public void block() {
        for (int item : new int[0]) {
            assertTrue(item > 0);
        }
    }

    @Test
    public void inAString() {
        for (char c : "// greenrot: allow(fully-rotten) no".substring(0, 0).toCharArray()) {
            assertTrue(c > 0);
        }
    }

    @Test
    public void mended() {
        for (int item : new int[] {1}) {
            assertTrue(item > 0); // greenrot: allow(fully-rotten) long mended
        }
    }
}
