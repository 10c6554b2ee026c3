package dev.manyplay.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FrameSpinTest {
  private static long after(FrameSpin spin, long millis) {
    spin.waited(millis * 1_000_000);
    return spin.nanos();
  }

  @Test
  void spinsOnlyAfterAShortWaitForAGpuWithCoresToSpare() {
    FrameSpin spin = new FrameSpin(true, 8);
    assertThat(spin.nanos()).isZero();
    assertThat(after(spin, 3)).isGreaterThan(3_000_000);
    assertThat(after(spin, 40)).isZero();
    assertThat(after(new FrameSpin(false, 64), 3)).isZero();
    assertThat(after(new FrameSpin(true, 4), 3)).isZero();
  }
}
