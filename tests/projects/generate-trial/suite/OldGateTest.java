public class OldGateTest {
    @org.junit.Test
    public void empty() {
        org.junit.Assert.assertEquals(-1, Gate.first(new int[0]));
    }
}
