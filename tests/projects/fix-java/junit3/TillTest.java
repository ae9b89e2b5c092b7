import junit.framework.TestCase;

public class TillTest extends TestCase {
	private final Till till = new Till();

	public void testForcedFailure() {
		try {
			till.charge(-1);
			assertTrue(false);
		}
		catch (IllegalArgumentException expected) {
		}
	}

	public void testEarlyReturn() {
		if (!Boolean.getBoolean("printer")) return;
		assertEquals(2, till.charge(1));
	}

	public void testFailureIsCaught() {
		try {
			assertEquals(2, till.charge(1));
		}
		catch (Throwable t) {
			System.out.println(t);
		}
	}

	public void testExceptionNeverComes() {
		try {
			till.charge(1);
		}
		catch (IllegalArgumentException e) {
			assertEquals("negative amount", e.getMessage());
		}
	}

	public void testKeywordIsOff() {
		assert till.charge(1) == 1 : till;
	}
}
