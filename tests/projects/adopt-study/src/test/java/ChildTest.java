import static org.junit.Assert.assertNotNull;

import org.junit.Test;

public class ChildTest extends Base {
    static final class Outside {
        static void check(Object value) {
            assertNotNull(value);
        }
    }

    void own() {
        assertNotNull(this);
    }

    @Test
    public void sound() {
        own();
        own();
        Outside.check(this);
    }

    @Test
    public void rottenInside() {
        near();
    }
}
