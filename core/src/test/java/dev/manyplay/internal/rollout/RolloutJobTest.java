package dev.manyplay.internal.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.schedule.DeviceGroup;
import java.util.List;
import org.junit.jupiter.api.Test;

class RolloutJobTest {
  private static final long EACH = 1_000_000;

  @Test
  void aLaunchIsSmallerWhereItGoesOnFromAFinishedGame() {
    Game over = Notation.play(new ConnectFour(), "1212121");
    BatchConfig request = new BatchConfig(new Game[] {over, new ConnectFour(), new ConnectFour()});
    request.rolloutsEach = EACH;
    try (Engine engine = Engine.open(Devices.jvm())) {
      EngineCore core = Wrappers.unwrap(engine);
      RolloutJob job =
          new RolloutJob(
              Snapshot.of(request, core),
              core,
              (position, key, seed, rollout) -> new AssertionError());
      DeviceGroup jvm = core.scheduler().reserve(1, any -> true, core.scheduler().newMeter());
      List<Long> sizes =
          jvm.call(
              0,
              device -> {
                job.run(device, 0, 100);
                long samePosition = job.fit(device, 100, 4300, EACH);
                long nextPosition = job.fit(device, EACH, 4300, EACH);
                job.run(device, EACH, 100);
                return List.of(samePosition, nextPosition, job.fit(device, 2 * EACH, 4300, EACH));
              });
      assertThat(sizes).containsExactly(4300L, 800L, 4300L);
    }
  }
}
