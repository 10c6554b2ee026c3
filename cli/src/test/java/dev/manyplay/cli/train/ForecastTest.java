package dev.manyplay.cli.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ForecastTest {
  private final Forecast forecast = new Forecast();

  @Test
  void compilingAndResumedRoundsDoNotCountAsPace() {
    assertThat(forecast.update(1, 0, true)).isEmpty();
    assertThat(forecast.update(40, 0.5, true)).isEmpty();
    assertThat(forecast.update(43, 0.5, true)).isEmpty();
    assertThat(forecast.update(44, 0.6, true)).hasValueCloseTo(16.0, within(1e-6));
  }

  @Test
  void aLongFirstStepIsEnoughAndOnlyASurpriseIsToldAgain() {
    assertThat(forecast.update(100, 0.01, false)).hasValueCloseTo(9900.0, within(1e-6));
    assertThat(forecast.update(190, 0.02, false)).isEmpty();
    assertThat(forecast.update(700, 0.03, false)).hasValueCloseTo(29_100.0, within(1e-6));
    assertThat(Forecast.roughly(29_100)).isEqualTo("8.1 h");
  }
}
