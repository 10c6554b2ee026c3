package dev.manyplay.cli.commands;

import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.Report;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Point;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.BatchOptions;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameClassOptions;
import dev.manyplay.cli.options.OutputOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Times warm batches from 64 rollouts upward on the JVM, on each device alone and on all"
          + " together. Times are medians of whole calls. The gain is the speed of all together"
          + " over that of the fastest of them alone."
    },
    footer = "%nExample: manyplay bench othello --devices gpu")
final class BenchCommand extends Subcommand {
  private static final long SMALLEST_BATCH = 64;
  private static final long ROUND_TRIP_BATCH = 256;
  private static final int GROWTH = 4;
  private static final int LEAST_CALLS = 5;
  private static final int MOST_CALLS = 20_000;

  @Parameters(
      arity = "0..1",
      paramLabel = "GAME",
      description = "A bundled game, a .java file or a class name (default: connect4).")
  String name = "connect4";

  @Option(
      names = "--time",
      paramLabel = "TIME",
      order = 0,
      description = "How long to repeat each batch size (default: 200ms).")
  Duration time = Duration.ofMillis(200);

  @Mixin GameClassOptions setup;

  @Option(
      names = {"-m", "--moves"},
      paramLabel = "MOVES",
      order = 110,
      description = "The moves that lead to the position to play out.")
  String moves = "";

  @Mixin BatchOptions playouts;
  @Mixin EngineOptions devices = new EngineOptions("all");
  @Mixin OutputOptions output;

  private Report report = ReportOutput.NONE;

  @Override
  int run(Console console) throws IOException {
    if (time.isZero() || time.compareTo(Duration.ofMinutes(10)) > 0) {
      throw new IllegalArgumentException("--time must be above 0 and at most 10 minutes");
    }
    Game position = Notation.play(setup.start(name), moves);
    Batch batch = playouts.batch(position, console);
    try (RowWriter out = output.open(console, "batches")) {
      List<String> ids = devices.chosen(console).stream().map(DeviceInfo::id).toList();
      List<List<String>> teams = new ArrayList<>(ids.stream().map(List::of).toList());
      if (!ids.contains("jvm")) {
        teams.add(0, List.of("jvm"));
      }
      if (ids.size() > 1) {
        teams.add(ids);
      }
      List<Curve> curves = new ArrayList<>();
      AtomicLong done = new AtomicLong();
      try (Progress ignored = new Progress(console, "bench", teams.size(), done::get)) {
        for (List<String> team : teams) {
          curves.add(measure(team, position, batch));
          done.incrementAndGet();
        }
      }
      ReportOutput.warn(report, console);
      write(curves, out);
    }
    return report.failures().isEmpty() ? DONE : NOT_DONE;
  }

  private Curve measure(List<String> ids, Game position, Batch batch) {
    List<Point> points = new ArrayList<>();
    try (Engine engine = devices.builder(ids).open()) {
      engine.prepare(position).join();
      // Three rounds let the JIT compiler finish with the path of a call.
      for (int round = 0; round < 3; round++) {
        medianSeconds(engine, batch.rolloutsEach(ROUND_TRIP_BATCH));
      }
      long size = SMALLEST_BATCH;
      double last;
      do {
        last = medianSeconds(engine, batch.rolloutsEach(size));
        points.add(new Point(size, last));
        size *= GROWTH;
      } while (size <= ROUND_TRIP_BATCH || last * GROWTH < time.toNanos() / 1e9);
    }
    return new Curve(ids, points);
  }

  private double medianSeconds(Engine engine, Batch batch) {
    long[] nanos = new long[MOST_CALLS];
    long end = System.nanoTime() + time.toNanos();
    int calls = 0;
    Report last;
    do {
      long start = System.nanoTime();
      last = engine.rollouts(batch).report();
      nanos[calls++] = System.nanoTime() - start;
      if (!last.failures().isEmpty()) {
        report = ReportOutput.sum(report, last);
      }
    } while (calls < LEAST_CALLS || (calls < MOST_CALLS && System.nanoTime() - end < 0));
    Arrays.sort(nanos, 0, calls);
    return nanos[calls / 2] / 1e9;
  }

  private void write(List<Curve> curves, RowWriter out) throws IOException {
    List<NamedValues> summaries = new ArrayList<>();
    List<NamedValues> table = new ArrayList<>();
    for (Curve curve : curves) {
      for (int step = 0; step < curve.points().size(); step++) {
        Double gain = curve.ids().size() == 1 ? null : curve.gain(step, curves);
        out.row(row(curve.ids(), curve.points().get(step), gain, out.isTable()));
      }
      double roundTrip = curve.points().get(1).seconds();
      double overJvm = curve.peakRate() / Curve.of(List.of("jvm"), curves).peakRate();
      summaries.add(
          new NamedValues()
              .put("devices", curve.ids())
              .put("rolloutsPerSecond", curve.peakRate())
              .put("overJvm", overJvm)
              .put("roundTripSeconds", roundTrip));
      table.add(
          new NamedValues()
              .put("devices", curve.label())
              .put("throughput", TextTable.rate(curve.peakRate()))
              .put("over the JVM", TextTable.times(overJvm))
              .put("round trip of " + ROUND_TRIP_BATCH, TextTable.time(roundTrip)));
    }

    out.text(System.lineSeparator() + TextTable.of(table));
    out.finish(
        new NamedValues()
            .put("game", name)
            .put("summary", summaries)
            .put("failures", ReportOutput.failures(report)));
  }

  private static NamedValues row(
      List<String> ids, Point point, @Nullable Double gain, boolean forPeople) {
    NamedValues row = new NamedValues().put("devices", ids).put("rollouts", point.rollouts());
    return forPeople
        ? row.put("time", TextTable.time(point.seconds()))
            .put("rate", TextTable.rate(point.rate()))
            .put("gain", gain == null ? "" : TextTable.times(gain))
        : row.put("seconds", point.seconds())
            .put("rolloutsPerSecond", point.rate())
            .put("gain", gain);
  }
}
