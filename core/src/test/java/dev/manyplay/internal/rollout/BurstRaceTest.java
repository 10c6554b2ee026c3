package dev.manyplay.internal.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class BurstRaceTest {
  private static final int EARLY = 7;
  private static final int WHOLE = 99;

  private static List<Integer> play(IntToDoubleFunction nanosEach, long... launches) {
    BurstRace race = new BurstRace(EARLY, WHOLE);
    List<Integer> bursts = new ArrayList<>();
    for (long rollouts : launches) {
      int burst = race.next(rollouts);
      race.played(burst, rollouts, (long) (rollouts * nanosEach.applyAsDouble(burst)));
      bursts.add(burst);
    }
    return bursts;
  }

  @Test
  void aSlowerRivalGetsTwoLaunches() {
    assertThat(play(burst -> burst == WHOLE ? 14 : 10, 100, 100, 100, 100, 100, 100, 100))
        .containsExactly(EARLY, WHOLE, EARLY, WHOLE, EARLY, EARLY, EARLY);
  }

  @Test
  void aFasterRivalTakesOver() {
    assertThat(play(burst -> burst == WHOLE ? 7 : 10, 100, 100, 100, 100, 100, 100, 100))
        .containsExactly(EARLY, WHOLE, WHOLE, EARLY, WHOLE, WHOLE, WHOLE);
  }

  @Test
  void launchesOfDifferentSizesAreNotCompared() {
    assertThat(play(burst -> burst == WHOLE ? 7 : 10, 100, 800, 100, 800, 900))
        .containsExactly(EARLY, EARLY, EARLY, EARLY, WHOLE);
  }

  @Test
  void aRaceEndsEvenIfTheLeadKeepsChanging() {
    long[] launches = new long[40];
    Arrays.fill(launches, 100);
    double[] nanos = {1000};
    assertThat(play(burst -> nanos[0]--, launches).subList(20, 40)).containsOnly(EARLY);
  }
}
