package dev.manyplay.internal.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SwarmKernelTest {
  /** Many cards are slow at doubles, and some have none. */
  @ParameterizedTest
  @EnumSource
  void needsNoDoubles(SwarmKernel stage) {
    assertThat(stage.image().program().needsDoubles()).isFalse();
  }

  /** Steering's lists just fit a GPU's fast memory. */
  @Test
  void observingNeedsNoMoreRoomThanSteering() {
    assertThat(SwarmKernel.OBSERVE.image().program().privateBytes())
        .isLessThanOrEqualTo(SwarmKernel.STEER.image().program().privateBytes());
  }
}
