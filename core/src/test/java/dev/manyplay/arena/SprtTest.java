package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SprtTest {
  @Test
  void givesKnownValues() {
    Elo elo = Elo.of(40, 20, 60);
    assertThat(elo.elo()).isCloseTo(58.4512143, within(1e-6));
    assertThat(elo.error()).isCloseTo(57.9636558, within(1e-6));
    assertThat(elo.los()).isCloseTo(0.979033805, within(1e-8));
    Sprt test = Sprt.of(Sprt.Model.LOGISTIC, 0, 5);
    assertThat(test.llr(40, 20, 60)).isCloseTo(0.330569727, within(1e-8));
    assertThat(test.upperBound()).isCloseTo(2.944439, within(1e-6));
    assertThat(Sprt.of(Sprt.Model.NORMALIZED, 0, 5).llr(39, 2226, 31451, 2412, 40))
        .isCloseTo(2.84789859, within(1e-6));
  }

  @Test
  void anyCountsGiveFiniteFiguresThatMirror() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 3000; trial++) {
      long[] counts = new long[3 + 2 * random.nextInt(4)];
      Arrays.setAll(
          counts, i -> random.nextBoolean() ? 0 : random.nextLong(1L << random.nextInt(24)));
      counts[random.nextInt(counts.length)]++;
      long[] mirrored = new long[counts.length];
      Arrays.setAll(mirrored, i -> counts[counts.length - 1 - i]);
      Sprt.Model model = random.nextBoolean() ? Sprt.Model.LOGISTIC : Sprt.Model.NORMALIZED;
      double elo = random.nextDouble(1, 500);
      String name = model + " " + elo + " " + Arrays.toString(counts);

      double llr = Sprt.of(model, 0, elo).llr(counts);
      assertThat(llr).as(name).isFinite();
      assertThat(Sprt.of(model, -elo, 0).llr(mirrored))
          .as(name)
          .isCloseTo(-llr, within(1e-3 * (1 + Math.abs(llr))));
      assertThat(Elo.of(counts).elo()).as(name).isCloseTo(-Elo.of(mirrored).elo(), within(1e-6));
      assertThat(Elo.of(counts).error()).as(name).isFinite();
    }
  }

  @Test
  void refusesNonsense() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Elo.of(1, 2))
        .withMessageContaining("three");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Elo.of(0, 0, 0))
        .withMessageContaining("zero");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Elo.of(1, -2, 3))
        .withMessageContaining("count 2");
    assertThatIllegalArgumentException().isThrownBy(() -> Sprt.of(Sprt.Model.LOGISTIC, 5, 5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sprt.of(Sprt.Model.LOGISTIC, 0, Double.NaN));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Sprt(Sprt.Model.LOGISTIC, 0, 5, 0.5, 0.5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sprt.of(Sprt.Model.BAYESIAN, 0, 5).llr(1, 2, 3, 4, 5));
  }
}
