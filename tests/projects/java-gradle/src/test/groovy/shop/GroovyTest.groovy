package shop

import org.junit.jupiter.api.Test

class GroovyTest {
    @Test
    void total() {
        assert Cart.of(4, 6).total() == 10
    }
}
