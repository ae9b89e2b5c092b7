package shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PricesTest {
	@Test
	void taxIsAFifth() {
		assertThat(new Prices().taxed(100)).isEqualTo(120);
	}

	@ParameterizedTest
	@ValueSource(ints = {5, 1000})
	void smallAmountsGetNoDiscount(int cents) {
		assertThat(new Prices().discounted(cents)).isEqualTo(cents);
	}

	@Test
	void aCodeIsNotFree() {
		assertThat(new Prices().isFree("a")).isFalse();
	}

	@Test
	void logging() {
		new Prices().log();
	}
}
