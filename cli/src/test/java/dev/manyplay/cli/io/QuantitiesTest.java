package dev.manyplay.cli.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "010, 10",
    "1e10, 10000000000",
    "2.5M, 2500000",
    "3k, 3000",
    "1_000, 1000",
    "'1,000,000', 1000000",
    "-9223372036854775808, -9223372036854775808"
  })
  void readsCounts(String text, long expected) {
    assertThat(Quantities.toLong(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1.5", "1.000", "1,5", "1.0001k", "ten", "5m"})
  void refusesWhatIsNotClearlyWhole(String text) {
    assertThatThrownBy(() -> Quantities.toLong(text)).hasMessageContaining("not a whole number");
  }

  @Test
  void statesTheLimit() {
    assertThatThrownBy(() -> Quantities.toInt("3G")).hasMessageContaining("2147483647");
    assertThatThrownBy(() -> Quantities.toLong("1e19")).hasMessageContaining("9223372036854775807");
  }

  @Test
  void readsTimes() {
    assertThat(Quantities.toDuration("50ms")).isEqualTo(Duration.ofMillis(50));
    assertThat(Quantities.toDuration("1.5 S")).isEqualTo(Duration.ofMillis(1500));
    assertThatThrownBy(() -> Quantities.toDuration("50")).hasMessageContaining("50ms");
  }
}
