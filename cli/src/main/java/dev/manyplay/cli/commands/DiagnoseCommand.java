package dev.manyplay.cli.commands;

import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.cli.diagnose.Diagnosis;
import dev.manyplay.cli.diagnose.DiagnosisJson;
import dev.manyplay.cli.diagnose.DiagnosisPage;
import dev.manyplay.cli.diagnose.DiagnosisText;
import dev.manyplay.cli.diagnose.Experiments;
import dev.manyplay.cli.diagnose.Measurements;
import dev.manyplay.cli.diagnose.TrainingDiagnosis;
import dev.manyplay.cli.diagnose.TrainingExperiment;
import dev.manyplay.cli.diagnose.TrainingFindings;
import dev.manyplay.cli.diagnose.Workload;
import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.options.BatchOptions;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.options.TrainingOptions;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.learn.Training;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Varies batch size, host threads and devices one at a time, and says what limits a batch;"
            + " or, with --train, what limits each phase of a training.",
    footer = "%nExample: manyplay diagnose connect4 --rollouts 256 --html diagnosis.html")
final class DiagnoseCommand extends Subcommand {
  private static final int MOST_POSITIONS = 1_000_000;
  private static final long USUAL_BATCH = 65_536;

  @Mixin GameOptions game;

  @Option(
      names = {"-n", "--rollouts"},
      paramLabel = "N",
      order = 0,
      description = "Rollouts of each position in the batch to explain (default: 65536 in all).")
  @Nullable Long rollouts;

  @Option(
      names = "--time",
      paramLabel = "TIME",
      order = 1,
      description = "How long to repeat each measurement (default: 100ms).")
  Duration time = Duration.ofMillis(100);

  @Option(
      names = "--train",
      order = 9,
      description = "Explain a round of training with the next six options, and not a batch.")
  boolean train;

  @Mixin TrainingOptions sizes;
  @Mixin PositionOptions positions;
  @Mixin BatchOptions playouts;
  @Mixin EngineOptions devices = new EngineOptions("all");
  @Mixin JsonOption json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      order = 310,
      description = "Also write a page with the curves and each device's timeline.")
  @Nullable Path html;

  @Override
  int run(Console console) throws IOException {
    if (train) {
      return diagnoseTraining(console);
    } else if (sizes.anyGiven()) {
      throw new IllegalArgumentException("the sizes of a training go with --train");
    } else if (time.isZero() || time.compareTo(Duration.ofMinutes(1)) > 0) {
      throw new IllegalArgumentException("--time must be above 0 and at most a minute");
    } else if (rollouts != null && rollouts < 1) {
      throw new IllegalArgumentException("--rollouts must be at least 1, not " + rollouts);
    }
    Workload workload = workload(console);
    try (AtomicFile page = html == null ? null : AtomicFile.create(html)) {
      Diagnosis findings = new Diagnosis(measure(workload, console));
      if (page != null) {
        page.writer().write(DiagnosisPage.render(game.name, findings));
        page.commit();
      }
      if (json.enabled) {
        json.print(console, DiagnosisJson.of(game.name, findings));
      } else {
        DiagnosisText.print(findings, console.out());
      }
      return findings.measurements().identical() ? DONE : CHECK_FAILED;
    }
  }

  private int diagnoseTraining(Console console) throws IOException {
    if (rollouts != null || positions.fromFile() || playouts.anyButSeedGiven()) {
      throw new IllegalArgumentException(
          "--train plays no rollouts, and starts from one position; of the options for those it"
              + " takes only --moves and --seed");
    }
    Game start = positions.readAll(game.start(), console, 1, "").get(0).game();
    Training training = sizes.training(start).seed(playouts.seed);
    try (AtomicFile page = html == null ? null : AtomicFile.create(html);
        Engine engine = devices.open(console)) {
      if (!sizes.anyGiven() && engine.devices().stream().noneMatch(DeviceInfo::gpu)) {
        console.note("without a GPU this explains --preset laptop, unless sizes are given");
        training = training.laptop();
      }
      TrainingDiagnosis findings = TrainingExperiment.run(engine, training, console);
      if (page != null) {
        page.writer().write(TrainingFindings.page(game.name, findings));
        page.commit();
      }
      ReportOutput.warn(findings.reports().reduce(ReportOutput.NONE, ReportOutput::sum), console);
      if (json.enabled) {
        json.print(console, TrainingFindings.json(game.name, findings));
      } else {
        console.out().println(TrainingFindings.text(findings));
      }
    }
    return DONE;
  }

  private Workload workload(Console console) throws IOException {
    Game start = game.start();
    String tooMany = "diagnose plays its positions as one batch, of at most " + MOST_POSITIONS;
    List<Position> all = positions.readAll(start, console, MOST_POSITIONS, tooMany);
    long each = rollouts == null ? Math.max(1, USUAL_BATCH / all.size()) : rollouts;
    Batch batch = playouts.batch(start, all, console).rolloutsEach(each);
    return new Workload(batch, all.get(0).game(), all.size(), each);
  }

  private Measurements measure(Workload workload, Console console) {
    Experiments experiments =
        new Experiments(
            (ids, threads) -> devices.builder(ids).hostThreads(threads).open(),
            devices.chosen(console),
            Objects.requireNonNullElse(devices.threads, Runtime.getRuntime().availableProcessors()),
            time);
    try (Progress ignored =
        new Progress(console, "diagnose", experiments.steps(), experiments::stepsDone)) {
      return experiments.run(workload);
    }
  }
}
