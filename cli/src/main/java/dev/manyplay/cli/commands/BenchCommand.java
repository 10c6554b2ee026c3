package dev.manyplay.cli.commands;

import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.Report;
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
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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

  /** The median seconds of some devices for each batch size, from the smallest. */
  private record Curve(List<String> ids, List<Double> seconds) {
    String label() {
      return String.join(",", ids);
    }

    double rate(int step) {
      return size(step) / seconds.get(step);
    }

    double bestRate() {
      double best = 0;
      for (int step = 0; step < seconds.size(); step++) {
        best = Math.max(best, rate(step));
      }
      return best;
    }
  }

  private static long size(int step) {
    return SMALLEST_BATCH * (long) Math.pow(GROWTH, step);
  }

  @Override
  int run(Console console) throws IOException {
    if (time.isZero() || time.compareTo(Duration.ofMinutes(10)) > 0) {
      throw new IllegalArgumentException("--time must be above 0 and at most 10 minutes");
    }
    Game position = Notation.play(setup.start(name), moves);
    Batch batch = playouts.batch(position, console);
    try (RowWriter out = output.open(console, "batches")) {
      List<String> ids;
      try (Engine engine = devices.open(console)) {
        ids = engine.devices().stream().map(DeviceInfo::id).toList();
      }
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
    List<Double> seconds = new ArrayList<>();
    try (Engine engine = devices.builder().devices(Devices.of(ids.toArray(String[]::new))).open()) {
      engine.prepare(position).join();
      // Three rounds let the JIT compiler finish with the path of a call.
      for (int round = 0; round < 3; round++) {
        medianSeconds(engine, batch.rolloutsEach(ROUND_TRIP_BATCH));
      }
      double last;
      do {
        last = medianSeconds(engine, batch.rolloutsEach(size(seconds.size())));
        seconds.add(last);
      } while (size(seconds.size()) <= ROUND_TRIP_BATCH || last * GROWTH < time.toNanos() / 1e9);
    }
    return new Curve(ids, seconds);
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
    StringWriter text = new StringWriter();
    TextTable table = new TextTable(text);
    for (Curve curve : curves) {
      for (int step = 0; step < curve.seconds.size(); step++) {
        out.row(row(curve, step, gain(curve, step, curves), out.isTable()));
      }
      double roundTrip = curve.seconds.get(1);
      double overJvm = curve.bestRate() / jvmRate(curves);
      summaries.add(
          new NamedValues()
              .put("devices", curve.ids)
              .put("rolloutsPerSecond", curve.bestRate())
              .put("overJvm", overJvm)
              .put("roundTripSeconds", roundTrip));
      table.row(
          new NamedValues()
              .put("devices", curve.label())
              .put("throughput", TextTable.rate(curve.bestRate()))
              .put("over the JVM", times(overJvm))
              .put("round trip of " + ROUND_TRIP_BATCH, TextTable.time(roundTrip)));
    }
    table.finish();
    out.text(System.lineSeparator() + text.toString().stripTrailing());
    out.finish(
        new NamedValues()
            .put("game", name)
            .put("summary", summaries)
            .put("failures", ReportOutput.failures(report)));
  }

  private static NamedValues row(Curve curve, int step, @Nullable Double gain, boolean forPeople) {
    NamedValues row = new NamedValues().put("devices", curve.ids).put("rollouts", size(step));
    return forPeople
        ? row.put("time", TextTable.time(curve.seconds.get(step)))
            .put("rate", TextTable.rate(curve.rate(step)))
            .put("gain", gain == null ? "" : times(gain))
        : row.put("seconds", curve.seconds.get(step))
            .put("rolloutsPerSecond", curve.rate(step))
            .put("gain", gain);
  }

  /** Past the largest batch that a device ran alone, its best rate stands for it. */
  private static @Nullable Double gain(Curve team, int step, List<Curve> curves) {
    if (team.ids.size() == 1) {
      return null;
    }
    return team.rate(step)
        / curves.stream()
            .filter(alone -> alone.ids.size() == 1 && team.ids.containsAll(alone.ids))
            .mapToDouble(alone -> step < alone.seconds.size() ? alone.rate(step) : alone.bestRate())
            .max()
            .orElseThrow();
  }

  private static double jvmRate(List<Curve> curves) {
    return curves.stream()
        .filter(curve -> curve.label().equals("jvm"))
        .findFirst()
        .orElseThrow()
        .bestRate();
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }
}
