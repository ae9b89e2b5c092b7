package matrix;

import static org.junit.Assert.assertEquals;

import org.junit.Ignore;
import org.junit.Test;

public class SecondTest {
    @Test
    public void someNumbers() {
        Checks.allPositive(1, 2);
    }

    @Test
    public void java5() {
        if (System.getProperty("java.specification.version").equals("1.5")) {
            assertEquals("49.0", System.getProperty("java.class.version")); // expect: context-dependent environment warning
        }
    }

    @Test
    @Ignore("a skipped test was not left out of the shards")
    public void skipped() {
        assertEquals(3, 1 + 1);
    }
}
