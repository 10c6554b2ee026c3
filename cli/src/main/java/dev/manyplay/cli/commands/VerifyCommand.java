package dev.manyplay.cli.commands;

import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.Sharding;
import dev.manyplay.States;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.options.BatchOptions;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.OutputOptions;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.positions.ChunkSize;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PositionReader;
import dev.manyplay.cli.positions.PriorsReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Plays one batch on the JVM, on each device alone and on all together, under both"
          + " shardings, and compares every total, and the first rollouts with plain Java. Exits with 1 if any differs, and with 3 if a"
          + " device could not do its work."
    },
    footer = "%nExample: manyplay verify MyGame.java --rollouts 100000")
final class VerifyCommand extends Subcommand {
  @Mixin GameOptions game;

  @Option(
      names = {"-n", "--rollouts"},
      paramLabel = "N",
      order = 0,
      description = "Rollouts of each position (default: ${DEFAULT-VALUE}).")
  long rollouts = 10_007;

  @Mixin PositionOptions positions;
  @Mixin BatchOptions playouts;
  @Mixin EngineOptions devices = new EngineOptions("all");
  @Mixin OutputOptions output;

  /** How a run compares with the reference. */
  enum Verdict {
    IDENTICAL,
    DIFFERENT,
    NOT_RUN;

    /** A failover gives the right totals, but they then say nothing about the failed device. */
    static Verdict of(boolean sameTotals, Report report) {
      if (!sameTotals
          || report.failures().stream().anyMatch(f -> f.kind().equals("wrong-answer"))) {
        return DIFFERENT;
      }
      return report.failures().isEmpty() ? IDENTICAL : NOT_RUN;
    }
  }

  private record Run(List<String> ids, Sharding sharding, Verdict verdict, Results results) {}

  @Override
  int run(Console console) throws IOException {
    if (rollouts < 1) {
      throw new IllegalArgumentException("--rollouts must be at least 1, not " + rollouts);
    }
    Batch batch = readBatch(game.start(), console).rolloutsEach(rollouts);
    try (RowWriter out = output.open(console, "runs")) {
      List<DeviceInfo> chosen;
      try (Engine engine = devices.open(console)) {
        chosen = engine.devices();
      }
      // Against the JVM alone there is still something to compare: one thread with many.
      Engine.Builder jvm = devices.builder().devices(Devices.jvm());
      boolean jvmOnly = chosen.stream().allMatch(device -> device.id().equals("jvm"));
      Results reference = play(jvmOnly ? jvm.hostThreads(1) : jvm, batch, "jvm", console);
      Optional<String> plain;
      try (Engine engine = jvm.open()) {
        plain = GameCheck.differenceFromPlainJava(batch, engine);
      }
      List<Run> runs = new ArrayList<>();
      for (List<String> ids : teams(chosen)) {
        for (Sharding sharding : Sharding.values()) {
          Engine.Builder builder =
              devices.builder().devices(Devices.of(ids.toArray(String[]::new))).sharding(sharding);
          Results results = play(builder, batch, String.join(",", ids), console);
          Verdict verdict = Verdict.of(sameTotals(reference, results), results.report());
          runs.add(new Run(ids, sharding, verdict, results));
        }
      }
      return write(runs, chosen, reference, plain, out, console);
    }
  }

  private Batch readBatch(Game start, Console console) throws IOException {
    try (PositionReader source = positions.open(start, console);
        PriorsReader priors = playouts.openPriors(start, console)) {
      int most = 4 * ChunkSize.sizeFor(start);
      List<Position> all = new ArrayList<>(source.next(most));
      if (!source.next(1).isEmpty()) {
        throw new IllegalArgumentException(
            "verify takes at most " + most + " positions of this game; give it a part of the file");
      }
      // Positions are copies. Plain Java should also play an instance that the constructor made.
      States.copyInto(all.get(0).game(), start);
      all.set(0, new Position(start, all.get(0).moves()));
      Batch batch = playouts.batch(all, 0, priors);
      priors.checkUsedUp();
      return batch;
    }
  }

  private static List<List<String>> teams(List<DeviceInfo> chosen) {
    List<String> ids = chosen.stream().map(DeviceInfo::id).toList();
    List<List<String>> teams = new ArrayList<>(ids.stream().map(List::of).toList());
    if (ids.size() > 1) {
      teams.add(ids);
    }
    return teams;
  }

  private Results play(Engine.Builder builder, Batch batch, String label, Console console) {
    try (Engine engine = builder.open()) {
      return Progress.await(console, label, 100, engine.submit(batch));
    }
  }

  private static boolean sameTotals(Results expected, Results actual) {
    boolean same = expected.checksum() == actual.checksum();
    for (int i = 0; same && i < expected.positions(); i++) {
      same =
          expected.draws(i) == actual.draws(i)
              && expected.unfinished(i) == actual.unfinished(i)
              && expected.plies(i) == actual.plies(i);
      for (int player = 0; same && player < expected.players(); player++) {
        same =
            expected.wins(i, player) == actual.wins(i, player)
                && expected.scoreSum(i, player).equals(actual.scoreSum(i, player));
      }
    }
    return same;
  }

  private static int write(
      List<Run> runs,
      List<DeviceInfo> chosen,
      Results reference,
      Optional<String> plain,
      RowWriter out,
      Console console)
      throws IOException {
    Report all = ReportOutput.NONE;
    for (Run run : runs) {
      all = ReportOutput.sum(all, run.results.report());
      out.row(
          new NamedValues()
              .put("devices", run.ids)
              .put("sharding", word(run.sharding))
              .put("rollouts", run.results.report().devices().stream().map(s -> s.work()).toList())
              .put("checksum", ReportOutput.checksum(run.results.checksum()))
              .put("result", word(run.verdict)));
    }
    ReportOutput.warn(all, console);
    boolean identical =
        plain.isEmpty() && runs.stream().allMatch(run -> run.verdict == Verdict.IDENTICAL);
    boolean different =
        plain.isPresent() || runs.stream().anyMatch(run -> run.verdict == Verdict.DIFFERENT);
    String checksum = ReportOutput.checksum(reference.checksum());
    out.text("");
    out.text(
        plain.isPresent()
            ? "NOT IDENTICAL to plain Java: " + plain.get() + "."
            : identical
                ? "Every run is identical to the JVM's, checksum " + checksum + "."
                : different
                    ? "NOT IDENTICAL to the JVM's run, checksum " + checksum + "."
                    : "NOT VERIFIED: a device failed, and others did its work.");
    out.finish(
        new NamedValues()
            .put("identical", identical)
            .put("checksum", checksum)
            .put("plainJava", plain.orElse("identical"))
            .put("devices", chosen.stream().map(device -> summary(device, runs)).toList())
            .put("failures", ReportOutput.failures(all)));
    return identical ? DONE : different ? CHECK_FAILED : NOT_DONE;
  }

  private static NamedValues summary(DeviceInfo device, List<Run> runs) {
    List<Run> alone = runs.stream().filter(run -> run.ids.equals(List.of(device.id()))).toList();
    Results first = alone.get(0).results;
    return new NamedValues()
        .put("id", device.id())
        .put("name", device.name())
        .put("backend", device.backend())
        .put("compiler", first.report().devices().get(0).compiler())
        .put("identical", alone.stream().allMatch(run -> run.verdict == Verdict.IDENTICAL))
        .put("checksum", ReportOutput.checksum(first.checksum()));
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
