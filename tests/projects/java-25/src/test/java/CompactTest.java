import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

final List<String> none = List.of();

void main() {}

@Test
void inAnImpliedClass() {
  for (var each : none) assertFalse(each.isEmpty()); // expect: fully-rotten empty-loop error
}
