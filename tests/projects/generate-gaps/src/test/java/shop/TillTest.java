package shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import org.junit.jupiter.api.Test;

class TillTest {
	@Test
	void anEmptyBasketCostsShipping() {
		assertThat(new Till().empty()).isEqualTo(490);
	}

	@Test
	void writesIntoTheProject() throws Exception {
		assertThat(new File("written-by-a-test").createNewFile()).isTrue();
	}
}
