package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Engine;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NavigationTest {
  private static final Engine ENGINE = Crowds.jvm();
  private static final long ON_THE_JVM = gameLoop(ENGINE, 0);

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  /** A room with a slanted thin wall across it, which leaves a gap at the top. */
  private static Swarm room(Engine engine) {
    return Swarm.builder()
        .obstacle(-1, -10, 1.3f, 6)
        .enclosure(-10, -10, 10, -10, 10, 10, -10, 10)
        .navigation(-10, -10, 10, 10, 0.5f, 0.5f)
        .open(engine);
  }

  @Test
  void anAgentFollowsTheWallsAsTheyChange() {
    try (Swarm swarm = room(ENGINE)) {
      swarm.add(0, -3, -8, 0.5f, 1.5f);
      swarm.setGoal(0, 3, -8);
      swarm.step(400);
      assertThat(Crowds.positions(swarm)).containsExactly(new float[] {3, -8}, within(1e-3f));

      int gate = swarm.addObstacle(1.3f, 6, 1.3f, 10);
      assertThat(gate).isEqualTo(2);
      swarm.setGoal(0, -3, -8);
      swarm.step(400);
      assertThat(Crowds.positions(swarm)[0]).as("with no way, at the wall").isBetween(-0.4f, 0f);

      swarm.removeObstacle(gate);
      swarm.step(400);
      assertThat(Crowds.positions(swarm)).containsExactly(new float[] {-3, -8}, within(1e-3f));

      swarm.removeObstacle(0);
      swarm.removeObstacle(1);
      swarm.setGoal(0, 12, -8);
      swarm.step(105);
      assertThat(Crowds.positions(swarm)).containsExactly(new float[] {12, -8}, within(1e-3f));
      assertThatIllegalArgumentException().isThrownBy(() -> swarm.removeObstacle(gate));
    }
  }

  @Test
  void aGoalAgainstAThinWallIsApproachedFromItsOwnSide() {
    try (Swarm swarm = room(ENGINE)) {
      swarm.add(0, -3, -2, 0.5f, 1.5f);
      swarm.setGoal(0, 0.2f, -2);
      swarm.step(500);
      assertThat(Crowds.positions(swarm)).containsExactly(new float[] {0.65f, -2}, within(0.1f));
    }
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void eachKindOfDeviceGivesTheSameBits(Adapter device) {
    try (Engine engine = Crowds.engine(List.of(device))) {
      assertThat(gameLoop(engine, 0)).isEqualTo(ON_THE_JVM);
    }
  }

  @Test
  void threeDevicesGiveTheSameBitsThoughOneIsLost() {
    StandIn.Driver dying =
        (call, session, commands) -> {
          if (call == 40) {
            throw new DeviceException(DeviceException.Reason.LOST, "unplugged");
          }
          return session.execute(commands);
        };
    List<StandIn> honest = StandIn.honest(2);
    try (Engine engine =
        Crowds.engine(List.of(honest.get(0), honest.get(1), new StandIn(2, dying)))) {
      assertThat(gameLoop(engine, 1)).isEqualTo(ON_THE_JVM);
    }
  }

  @Test
  void limitsAreRefused() {
    Swarm.Builder builder = Swarm.builder().obstacle(-2, -2, -1, -1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.navigation(0, 0, 1e9f, 1e9f, 1, 0))
        .withMessageContaining("at most 4194304 cells");
    assertThatIllegalArgumentException().isThrownBy(() -> builder.navigation(0, 0, 0, 9, 1, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.navigation(0, 0, 9, 9, 1, 5));
    try (Swarm swarm = builder.navigation(0, 0, 256, 256, 1, 0).open(ENGINE)) {
      for (int id = 0; id <= 4096; id++) {
        swarm.add(id, id, 0, 0.1f, 1);
        swarm.setGoal(id, (id & 255) + 0.5f, (id >> 8) + 0.5f);
      }
      assertThatIllegalStateException()
          .isThrownBy(swarm::step)
          .withMessageContaining("allows 4096");
      for (int id = 0; id <= 4096; id++) {
        swarm.setGoal(id, 5, 5);
      }
      swarm.step();
      assertThat(swarm.steps()).isOne();
    }
  }

  /** Goals change, grow in number and are shared, while walls and agents come and go. */
  private static long gameLoop(Engine engine, int failures) {
    try (Swarm swarm = room(engine)) {
      for (int id = 0; id < 60; id++) {
        swarm.add(id, 3 * (id % 6) - 7.5f, 0.3f * id - 9, 0.3f, 1.5f);
      }
      for (int round = 0; round < 6; round++) {
        for (int id = round; id < 60; id += 1 + round % 2) {
          swarm.setGoal(id, 8 - 3 * ((id + round) % 6), id % (1 + round / 2 * 4) - 7);
        }
        swarm.step(15);
        swarm.remove(round);
        if (round == 2) {
          swarm.addObstacle(-6, 0, -2, 1, -4, 3);
        } else if (round == 4) {
          swarm.removeObstacle(0);
        }
        swarm.step(5);
      }
      assertThat(swarm.report().failures()).hasSize(failures);
      return swarm.checksum();
    }
  }
}
