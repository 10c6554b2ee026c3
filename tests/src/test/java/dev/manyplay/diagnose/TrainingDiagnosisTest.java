package dev.manyplay.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Engine;
import dev.manyplay.cli.diagnose.TrainingDiagnosis;
import dev.manyplay.cli.diagnose.TrainingDiagnosis.Bound;
import dev.manyplay.cli.diagnose.TrainingExperiment;
import dev.manyplay.cli.diagnose.TrainingFindings;
import dev.manyplay.cli.io.Console;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.learn.Round.Phase;
import dev.manyplay.learn.Training;
import dev.manyplay.search.TinyGames;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each verdict, on a device whose planted cost outweighs its real work many times over. */
class TrainingDiagnosisTest {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  @Test
  void kernelsThatTakeLongerWithMoreLanes() {
    TrainingDiagnosis findings = diagnose(lanes -> new Timings(lanes * SECOND / 1000, 0));
    assertThat(findings.parts(Phase.SELF_PLAY).bound()).isEqualTo(Bound.DEVICE);
    assertThat(findings.parts(Phase.GATE).bound()).isEqualTo(Bound.DEVICE);
  }

  @Test
  void kernelsThatTakeAsLongWithFewLanes() throws IOException {
    TrainingDiagnosis findings = diagnose(lanes -> new Timings(10 * SECOND, 0));
    for (Phase phase : Phase.values()) {
      assertThat(findings.parts(phase).bound()).as("%s", phase).isEqualTo(Bound.LATENCY);
    }
    assertThat(TrainingFindings.text(findings))
        .contains("self-play is latency-bound: too few games", "Raise --games", "Raise --batch");
  }

  @Test
  void aDriverThatIsSlowToAnswer() throws IOException {
    TrainingDiagnosis findings = diagnose(lanes -> new Timings(1, 10 * SECOND));
    assertThat(TrainingFindings.text(findings))
        .contains(
            "self-play is latency-bound: starting many", "training is latency-bound: starting");
  }

  @Test
  void aHostThatWorksForEachLane() {
    TrainingDiagnosis findings =
        diagnose(
            lanes -> {
              LockSupport.parkNanos(lanes * 2000);
              return new Timings(1, 0);
            });
    assertThat(findings.parts(Phase.SELF_PLAY).bound()).isEqualTo(Bound.CPU);
  }

  @Test
  void theCommandAccountsForEachPhasesTime(@TempDir Path folder) {
    Path page = folder.resolve("page.html");
    String line = "diagnose connect4 --train --games 64 --sims 2 --width 64 --depth 0 --batch 64";
    List<Object> words = new ArrayList<>(List.of(line.split(" ")));
    words.addAll(List.of("-d", "jvm", "--json", "--html", page));
    JsonNode phases = Cli.run(words.toArray()).expect(0).json().get("phases");
    assertThat(phases.fieldNames()).toIterable().containsExactly("selfPlay", "training", "gate");
    for (JsonNode phase : phases) {
      assertThat(phase.get("seconds").asDouble()).isPositive();
      assertThat(page)
          .content()
          .contains(phase.get("limit").asText().replace("cpu", "CPU") + "-bound");
    }
    assertThat(Cli.run("diagnose", "connect4", "--games", 64).expect(2).err()).contains("--train");
    assertThat(Cli.run("diagnose", "connect4", "--train", "-n", 9).expect(2).err())
        .contains("plays no rollouts");
  }

  /** Gives each round trip that launches the times that its lanes are said to take. */
  private static TrainingDiagnosis diagnose(LongFunction<Timings> cost) {
    FakeDevice card = FakeDevice.gpu("card");
    card.driver =
        (number, commands, honestly) -> {
          Timings real = honestly.get();
          long lanes =
              commands.stream()
                  .mapToLong(one -> one instanceof Command.Launch launch ? launch.lanes() : 0)
                  .sum();
          return lanes == 0 ? real : cost.apply(lanes);
        };
    Training training =
        Training.of(new TinyGames.Nim(12)).games(256).simulations(2).width(64).depth(0).batch(1024);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Console console = new Console(InputStream.nullInputStream(), nowhere, nowhere, false);
    // The planted times must not make launches shorter.
    Policy policy = new Policy().with(next -> next.launchNanos = 80_000 * SECOND);
    try (Engine engine = Engines.open(policy, card)) {
      TrainingDiagnosis findings = TrainingExperiment.run(engine, training, console);
      assertThat(findings.reports()).allMatch(report -> report.failures().isEmpty());
      return findings;
    }
  }
}
