package dev.manyplay.internal.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StageTest {
  /** Many cards are slow at doubles, and some have none. */
  @ParameterizedTest
  @EnumSource
  void needsNoDoubles(Stage stage) {
    assertThat(stage.image().program().needsDoubles()).isFalse();
  }
}
