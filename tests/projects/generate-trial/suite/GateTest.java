import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class GateTest {
    @Test
    void boundary() {
        assertTrue(Gate.admits(18));
    }

    @Test
    void child() {
        assertFalse(Gate.admits(3));
    }

    @Test
    void added() {
        assertEquals("new", Gate.added());
    }

    @Test
    void linked() {
        assertEquals("new", assertDoesNotThrow(() -> Library.viaAdded()));
    }

    @Test
    void wrong() {
        assertTrue(Gate.admits(3));
    }
}
