package shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DepositTest {
	private static int deposit;

	@BeforeAll
	static void ask() {
		deposit = new Prices().deposit();
	}

	@Test
	void a() {
		assertThat(deposit).isNotNegative();
	}

	@Test
	void b() {
		assertThat(deposit).isEqualTo(25);
	}
}
