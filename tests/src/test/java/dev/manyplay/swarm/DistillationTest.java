package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Engine;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.distill.DistillConfig;
import dev.manyplay.internal.distill.Distiller;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DistillationTest {
  /** If these have to change, so does {@link Distillation#version}. */
  private static final long CHECKSUM = 5734039398668991456L;

  private static final double LAST_ERROR = 0.003941343631595373;

  private static final DistillConfig TINY =
      new DistillConfig()
          .with(
              next -> {
                next.episodes = 3;
                next.updates = 40;
                next.batch = 64;
                next.trials = 1;
                next.steps = 15;
              });

  @TempDir Path folder;

  private static Distiller.Outcome assertSameBits(Engine engine, Consumer<String> stages) {
    Distiller.Outcome outcome = Distiller.run(Wrappers.unwrap(engine), TINY, stages);
    assertThat(
            List.<Object>of(
                outcome.network().checksum(),
                outcome.trials().get(6).closedLoop().medianWhenAvoiding()))
        .containsExactly(CHECKSUM, LAST_ERROR);
    return outcome;
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void eachKindOfDeviceTrainsTheSameBits(Adapter device) {
    try (Engine engine = Crowds.engine(List.of(device))) {
      Distiller.Outcome outcome = assertSameBits(engine, stage -> {});
      assertThat(outcome.episodes().failures()).isEmpty();
      assertThat(outcome.updates().failures()).isEmpty();
    }
  }

  @Test
  void aDeviceLostAmidTheUpdatesChangesNothing() {
    AtomicBoolean armed = new AtomicBoolean();
    StandIn.Driver dying =
        (call, session, commands) -> {
          // Only a run of several updates is this long.
          if (commands.size() > 90 && armed.getAndSet(false)) {
            throw new DeviceException(DeviceException.Reason.LOST, "unplugged");
          }
          session.execute(commands);
          return new Timings(1000, 0);
        };
    try (Engine engine = Crowds.engine(List.of(new StandIn(0, dying), new StandIn(1, dying)))) {
      Distiller.Outcome outcome =
          assertSameBits(engine, stage -> armed.set(stage.startsWith("round 1")));
      assertThat(outcome.updates().failures()).anyMatch(failure -> failure.kind().equals("lost"));
    }
  }

  @Tag("long")
  @Test
  void theCommandTrainsAControllerThatSteersAScene() throws IOException {
    Object[] distill = {
      "distill",
      "--out",
      folder,
      "--episodes",
      1,
      "--updates",
      500,
      "--batch",
      64,
      "--dagger",
      0,
      "--trials",
      1,
      "--timed-agents",
      50,
      "-d",
      "jvm",
      "--json"
    };
    JsonNode report = Cli.run(distill).expect(0).json();
    JsonNode trials = report.get("trials");
    assertThat(trials.findValuesAsText("name"))
        .containsExactly("teacher", "echo", "inertia", "student", "shielded student");
    double echo = trials.at("/1/offline/medianWhenAvoiding").asDouble();
    assertThat(trials.at("/3/offline/medianWhenAvoiding").asDouble()).isBetween(1e-4, echo / 4);
    assertThat(report.get("medianError")).isEqualTo(trials.at("/3/offline/median"));
    assertThat(trials.at("/1/collided").asDouble()).isGreaterThan(0.9);
    assertThat(trials.at("/2/arrived").asDouble()).isLessThan(0.02);
    assertThat(trials.at("/4/overlaps").asLong()).isLessThan(trials.at("/1/overlaps").asLong() / 2);
    assertThat(report.at("/costs/1/shieldedSeconds").asDouble()).isPositive();
    String file = report.get("network").asText();
    assertThat(Controller.load(Path.of(file)).toString()).contains(report.get("checksum").asText());
    assertThat(folder.resolve("controller.onnx")).isNotEmptyFile();
    assertThat(Cli.run(distill).expect(2).err()).contains(file, "exists");

    JsonNode shielded = swarm("--controller", file).expect(0).json();
    JsonNode alone = swarm("--controller", file, "--no-shield").expect(0).json();
    assertThat(shielded.get("arrived").asInt()).isEqualTo(40);
    assertThat(shielded.get("networkChecksum")).isEqualTo(report.get("checksum"));
    assertThat(shielded.get("deepestOverlap").asDouble())
        .isLessThan(alone.get("deepestOverlap").asDouble());
  }

  @Test
  void badUsageIsRefusedBeforeAnyWork() {
    assertThat(swarm("--no-shield").expect(2).err()).contains("needs --controller");
    assertThat(swarm("--controller", "pom.xml").expect(2).err()).contains("pom.xml", "controller");
    assertThat(Cli.run("distill", "--out", folder, "--batch", 100).expect(2).err())
        .contains("multiple of 64");
    assertThat(Cli.run("distill", "--out", "pom.xml").expect(2).err()).contains("not a folder");
  }

  private static Cli swarm(Object... more) {
    Stream<Object> scene =
        Stream.of("swarm", "--scene", "crossing", "--count", 40, "-d", "jvm", "--json");
    return Cli.run(Stream.concat(scene, Stream.of(more)).toArray());
  }
}
