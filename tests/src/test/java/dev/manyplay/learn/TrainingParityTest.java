package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** It builds every kernel of training, which takes too long for each run of the tests. */
@Tag(TestDevices.TAG)
@EnabledIfEnvironmentVariable(named = "MANYPLAY_TEST_SLOW", matches = ".+")
class TrainingParityTest {
  @Test
  void aDeviceTrainsTheJvmsNetworkWithNoFallback() {
    Adapter device = TestDevices.require(1).get(0);
    Training training = LearningTest.tiny(new ConnectFour()).rounds(2);
    try (Engine jvm = Engines.open(TestDevices.jvm());
        Engine engine = Engines.open(device)) {
      TrainingResult expected = jvm.train(training).join();
      TrainingResult found = engine.train(training).join();
      assertThat(found.rounds().stream().map(Round::checksum))
          .containsExactlyElementsOf(expected.rounds().stream().map(Round::checksum).toList());
      for (Round round : found.rounds()) {
        for (Round.Phase phase : Round.Phase.values()) {
          assertThat(round.report(phase).failures()).isEmpty();
          assertThat(round.report(phase).devices()).hasSize(1);
        }
      }
    }
  }
}
