package dev.manyplay.internal.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.Timings;
import org.junit.jupiter.api.Test;

/** The policies for waiting and timing, on a simulated clock. */
class WaitingTest {
  private static final long MILLISECOND = 1_000_000;

  private record Wait(int naps, long late) {}

  /** A spin takes a microsecond, and a nap overshoots by 60. */
  private static Wait simulate(long actual, long expected) {
    long now = 0;
    int naps = 0;
    while (now < actual) {
      long nap = PollBackoff.napNanos(now, expected);
      naps += nap == 0 ? 0 : 1;
      now += nap == 0 ? 1000 : nap + 60_000;
    }
    return new Wait(naps, now - actual);
  }

  @Test
  void aShortWaitNeverSleeps() {
    assertThat(simulate(100_000, 0).naps()).isZero();
    assertThat(simulate(100_000, 90_000).naps()).isZero();
  }

  @Test
  void anExpectedLongWaitEndsOnTimeAfterFewNaps() {
    Wait wait = simulate(40 * MILLISECOND, 40 * MILLISECOND);
    assertThat(wait.naps()).isLessThan(100);
    assertThat(wait.late()).isLessThan(MILLISECOND / 10);
  }

  @Test
  void coarseSleepsDoNotDelayARepeatedLaunch() {
    long overrun = 1_050_000;
    for (long actual = 250_000; actual < 40 * MILLISECOND; actual += actual / 3) {
      long now = 0;
      long spun = 0;
      for (int launch = 0; launch < 4; launch++) {
        long expected = now;
        for (now = 0, spun = 0; now < actual; ) {
          long nap =
              PollBackoff.isTooCloseToSleep(now, expected, overrun)
                  ? 0
                  : PollBackoff.napNanos(now, expected);
          spun += nap == 0 ? 1000 : 0;
          now += nap == 0 ? 1000 : nap + overrun;
        }
      }
      assertThat(now - actual).as("late after %d ns", actual).isLessThan(2000);
      assertThat(spun).isLessThan(2 * overrun);
    }
  }

  @Test
  void aWrongExpectationCostsLittle() {
    for (long actual = 20 * MILLISECOND; actual < 5000 * MILLISECOND; actual += actual / 7) {
      for (long expected : new long[] {0, actual / 2, actual * 2}) {
        assertThat(simulate(actual, expected).late()).isLessThan(actual / 15);
      }
    }
  }

  @Test
  void shortListsAreTimedNowAndThenAndLongOnesAlways() {
    CommandTimer sample = new CommandTimer(1);
    int timed = 0;
    for (int list = 0; list < 160; list++) {
      if (sample.wantsTiming()) {
        timed++;
        sample.timed(new Timings(9000, 4000), 45_000);
      } else {
        assertThat(sample.untimed(20_000)).isEqualTo(new Timings(9000, 4000));
      }
    }
    assertThat(timed).isEqualTo(10);
    sample.timed(new Timings(MILLISECOND, 0), MILLISECOND);
    assertThat(sample.wantsTiming()).isTrue();
  }

  @Test
  void aListOfManyShortLaunchesIsShortUpToAFewMilliseconds() {
    CommandTimer step = new CommandTimer(9);
    step.timed(new Timings(2 * MILLISECOND, 0), 3 * MILLISECOND);
    assertThat(step.wantsTiming()).isFalse();
    CommandTimer updates = new CommandTimer(500);
    updates.timed(new Timings(9 * MILLISECOND, 0), 10 * MILLISECOND);
    assertThat(updates.wantsTiming()).isTrue();
  }

  @Test
  void anUntimedListWithNoLaunchHasNoKernelTime() {
    CommandTimer copies = new CommandTimer(0);
    copies.timed(new Timings(0, 4000), 10_000);
    assertThat(copies.untimed(30_000)).isEqualTo(new Timings(0, 4000));
  }

  @Test
  void anUntimedListThatRunsLongIsChargedToItsKernelAndTheNextIsTimed() {
    CommandTimer sample = new CommandTimer(1);
    sample.timed(new Timings(9000, 4000), 45_000);
    assertThat(sample.untimed(10_000)).isEqualTo(new Timings(9000, 1000));
    assertThat(sample.untimed(MILLISECOND).kernelNanos()).isEqualTo(MILLISECOND - 36_000);
    assertThat(sample.wantsTiming()).isTrue();
  }
}
