import static org.junit.Assert.assertTrue;

abstract class Base {
    void near(int... items) {
        for (int item : items) {
            assertTrue(item > 0);
        }
    }
}
