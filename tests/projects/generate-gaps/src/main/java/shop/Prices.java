/* Copyright the shop. */
package shop;

public class Prices {
	private int entries;

	public int taxed(int cents) {
		return cents + cents / 5;
	}

	public int shipping() {
		return 490;
	}

	public int discounted(int cents) {
		if (cents > 1000) {
			return 900;
		}
		return cents;
	}

	public int deposit() {
		return 25;
	}

	public boolean isFree(String code) {
		return code.isEmpty();
	}

	public void log() {
		entries++;
	}

	public int getEntries() {
		return entries;
	}

	public int rounded(int cents) {
		return cents / 10 * 10;
	}
}
