package dev.manyplay.cli.commands;

import dev.manyplay.Engine;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.ClusterOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.swarm.StepCost;
import dev.manyplay.swarm.Controller;
import dev.manyplay.swarm.Distillation;
import dev.manyplay.swarm.Trial;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Teach a network to imitate ORCA, and report how it steers a crowd.")
final class DistillCommand extends Subcommand {
  private static final int MOST_TIMED_AGENTS = 1 << 26;
  private static final int MOST_AGENTS_ON_A_THREAD = 10_000;

  @Option(
      names = {"-o", "--out"},
      required = true,
      paramLabel = "DIR",
      order = 10,
      description = "The folder for controller.safetensors and controller.onnx.")
  Path out = Path.of("");

  @Option(
      names = "--seed",
      paramLabel = "S",
      order = 11,
      description = "Varies the episodes and the first weights (default: 0).")
  long seed;

  @Option(
      names = "--episodes",
      paramLabel = "N",
      order = 12,
      description = "The teacher's episodes, of 400 agents each (default: 64).")
  @Nullable Integer episodes;

  @Option(
      names = "--updates",
      paramLabel = "N",
      order = 13,
      description = "Updates of the weights on those (default: 50k).")
  @Nullable Integer updates;

  @Option(
      names = "--batch",
      paramLabel = "N",
      order = 14,
      description = "Samples in an update, a multiple of 64 (default: 2048).")
  @Nullable Integer batch;

  @Option(
      names = "--dagger",
      paramLabel = "N",
      order = 15,
      description = "Rounds on the states that the student reaches (default: 1).")
  @Nullable Integer dagger;

  @Option(
      names = "--trials",
      paramLabel = "N",
      order = 16,
      description = "Held-out episodes for the report (default: 10).")
  @Nullable Integer trials;

  @Option(
      names = "--timed-agents",
      paramLabel = "N",
      order = 17,
      description = "Also time steps of so many agents, and of up to 10,000 on one JVM thread.")
  int timedAgents;

  @Mixin ClusterOptions engineOptions = new ClusterOptions();
  @Mixin JsonOption json = new JsonOption();

  @Override
  int run(Console console) throws IOException {
    Distillation distillation = distillation();
    if (timedAgents < 0 || timedAgents > MOST_TIMED_AGENTS) {
      throw new IllegalArgumentException(
          "--timed-agents must be from 0 to " + MOST_TIMED_AGENTS + ", not " + timedAgents);
    }
    if (timedAgents > 0 && engineOptions.usesCluster()) {
      throw new IllegalArgumentException("--timed-agents times one machine, so give no --spark");
    }
    Path file = out.resolve("controller.safetensors");
    Path onnx = out.resolve("controller.onnx");
    prepareFolder(file, onnx);
    Distillation.Result result;
    List<NamedValues> costs = new ArrayList<>();
    try (Engine engine = engineOptions.open(console)) {
      result = distillation.run(engine, console::note);
      result.controller().save(file);
      result.controller().exportOnnx(onnx);
      if (timedAgents > 0) {
        console.note("timing steps");
        String devices = String.join(",", engine.devices().stream().map(one -> one.id()).toList());
        costs.add(cost(devices, engine, result.controller(), timedAgents, console));
        try (Engine thread = engineOptions.local.builder(List.of("jvm")).hostThreads(1).open()) {
          int agents = Math.min(timedAgents, MOST_AGENTS_ON_A_THREAD);
          costs.add(cost("one JVM thread", thread, result.controller(), agents, console));
        }
      }
    }
    ReportOutput.warn(ReportOutput.sum(result.episodeReport(), result.updateReport()), console);
    if (json.enabled) {
      NamedValues summary =
          new NamedValues()
              .put("version", Distillation.version())
              .put("network", file.toString())
              .put("onnx", onnx.toString())
              .put("checksum", ReportOutput.checksum(result.controller().checksum()))
              .put(
                  "medianError", result.trials().get(result.trials().size() - 2).offline().median())
              .put("samples", result.samples())
              .put("trials", result.trials().stream().map(DistillCommand::fields).toList())
              .put("costs", costs)
              .put(
                  "training",
                  ReportOutput.addTo(new NamedValues(), result.updateReport(), "updates"));
      json.print(console, ReportOutput.addTo(summary, result.episodeReport(), "episodes"));
    } else {
      describe(result, file, costs, console.out());
    }
    return DONE;
  }

  private Distillation distillation() {
    Distillation settings = Distillation.standard().seed(seed);
    settings = episodes == null ? settings : settings.episodes(episodes);
    settings = updates == null ? settings : settings.updates(updates);
    settings = batch == null ? settings : settings.batch(batch);
    settings = dagger == null ? settings : settings.daggerRounds(dagger);
    return trials == null ? settings : settings.trials(trials);
  }

  /** Refuses before the work what would fail after it, or cost an earlier run's network. */
  private void prepareFolder(Path file, Path onnx) throws IOException {
    if (Files.exists(out) && !Files.isDirectory(out)) {
      throw new IllegalArgumentException("--out " + out + " is not a folder");
    }
    for (Path path : List.of(file, onnx)) {
      if (Files.exists(path)) {
        throw new IllegalArgumentException(path + " exists; remove it, or give another --out");
      }
    }
    Files.createDirectories(out);
    if (!Files.isWritable(out)) {
      throw new IllegalArgumentException("cannot write to --out " + out);
    }
  }

  private NamedValues cost(
      String where, Engine engine, Controller controller, int agents, Console console) {
    StepCost cost =
        StepCost.measure(engine, controller, agents, report -> ReportOutput.warn(report, console));
    NamedValues row = new NamedValues().put("on", where).put("agents", agents);
    if (json.enabled) {
      return row.put("teacherSeconds", cost.teacher())
          .put("studentSeconds", cost.alone())
          .put("shieldedSeconds", cost.shielded());
    }
    return row.put("teacher", TextTable.time(cost.teacher()))
        .put("student", TextTable.time(cost.alone()))
        .put("shielded", TextTable.time(cost.shielded()))
        .put("shielded / teacher", TextTable.times(cost.shielded() / cost.teacher()));
  }

  private static NamedValues fields(Trial trial) {
    return new NamedValues()
        .put("name", trial.name())
        .put("offline", fields(trial.offline()))
        .put("closedLoop", fields(trial.closedLoop()))
        .put("collided", trial.collided())
        .put("overlaps", trial.overlaps())
        .put("arrived", trial.arrived())
        .put("stepsUnderWay", trial.stepsUnderWay());
  }

  private static NamedValues fields(Trial.Errors errors) {
    return new NamedValues()
        .put("median", errors.median())
        .put("medianWhenAvoiding", errors.medianWhenAvoiding())
        .put("avoiding", errors.avoiding());
  }

  private static NamedValues row(Trial trial) {
    return new NamedValues()
        .put("steered by", trial.name())
        .put("offline", percent(trial.offline().median()))
        .put("avoiding", percent(trial.offline().medianWhenAvoiding()))
        .put("own states", percent(trial.closedLoop().median()))
        .put("collided", percent(trial.collided()))
        .put("overlaps", trial.overlaps())
        .put("arrived", percent(trial.arrived()))
        .put("steps", String.format(Locale.ROOT, "%.1f", trial.stepsUnderWay()));
  }

  private static String percent(double part) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * part);
  }

  private static void describe(
      Distillation.Result result, Path file, List<NamedValues> costs, PrintWriter out)
      throws IOException {
    out.printf(
        "Wrote %s: a %s, from %s samples.%n%n",
        file, result.controller(), TextTable.format(result.samples()));
    out.println(TextTable.of(result.trials().stream().map(DistillCommand::row).toList()));
    out.printf(
        "%nErrors are medians, in parts of top speed: in the teacher's states, in the %s of them where%nit avoids, and in the row's own. Steps are those that an agent spends under way.%n%n",
        TextTable.percent(result.trials().get(0).offline().avoiding()));
    if (!costs.isEmpty()) {
      out.printf("%s%n%n", TextTable.of(costs));
    }
    out.printf("%s%n%n", ReportOutput.table(result.episodeReport(), "episodes"));
    out.println(ReportOutput.table(result.updateReport(), "updates"));
  }
}
