package matrix;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.lang.reflect.Method;
import org.junit.Test;

public class FirstTest {
    @Test
    public void eachJdkTakesABranch() {
        if (System.getProperty("java.specification.version").equals("1.8")) {
            assertEquals("52.0", System.getProperty("java.class.version"));
        } else {
            assertFalse(System.getProperty("java.version").startsWith("1."));
        }
    }

    @Test
    public void onlyANewJdkHasAny() {
        for (Method method : String.class.getMethods()) {
            if (method.getName().equals("isBlank")) {
                assertEquals(boolean.class, method.getReturnType());
            }
        }
    }

    @Test
    public void noNumbers() {
        assertTrue("".isEmpty());
        Checks.allPositive();
    }

    @Test
    public void noWords() {
        Checks.allShort();
    }
}
