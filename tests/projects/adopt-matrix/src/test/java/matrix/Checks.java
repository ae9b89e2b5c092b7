package matrix;

import static org.junit.Assert.assertTrue;

final class Checks {
    static void allPositive(int... numbers) {
        for (int number : numbers) {
            assertTrue(number > 0); // expect: fully-rotten empty-loop note
        }
    }

    static void allShort(String... words) {
        for (String word : words) {
            assertTrue(word.length() < 5); // expect: fully-rotten empty-loop error
        }
    }
}
