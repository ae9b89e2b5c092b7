package shop;

public class Till {
	public int empty() {
		return new Prices().shipping();
	}
}
