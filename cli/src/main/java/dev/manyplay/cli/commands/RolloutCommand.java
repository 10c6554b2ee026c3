package dev.manyplay.cli.commands;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.Task;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.BatchOptions;
import dev.manyplay.cli.options.ClusterOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.OutputOptions;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.positions.ChunkSize;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PositionReader;
import dev.manyplay.cli.positions.PriorsReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Plays random games from each position, and counts the outcomes.",
    footer = "%nExample: manyplay rollout connect4 --moves 4453 --rollouts 10M --devices all")
final class RolloutCommand extends Subcommand {
  @Mixin GameOptions game;

  @Option(
      names = {"-n", "--rollouts"},
      paramLabel = "N",
      order = 0,
      description = "Rollouts of each position, such as 5000, 10M or 1e10 (default: 10000).")
  long rollouts = 10_000;

  @Mixin PositionOptions positions;
  @Mixin BatchOptions playouts;

  @Option(
      names = "--first-rollout",
      paramLabel = "N",
      order = 130,
      description = "Number the rollouts from here, to continue a run or to replay one rollout.")
  long firstRollout;

  @Mixin ClusterOptions devices;
  @Mixin OutputOptions output;

  @Option(
      names = "--print-kernel",
      order = 400,
      description = "Print the game's OpenCL C, with its Java lines as comments, and play nothing.")
  boolean printKernel;

  private Report report = ReportOutput.NONE;
  private long checksum;

  @Override
  int run(Console console) throws IOException {
    Game start = game.start();
    if (printKernel) {
      printKernel(start, console);
      return DONE;
    }
    if (rollouts < 1) {
      throw new IllegalArgumentException("--rollouts must be at least 1, not " + rollouts);
    }
    try (PositionReader source = positions.open(start, console);
        PriorsReader priors = playouts.openPriors(start, console);
        RowWriter out = output.open(console, "positions")) {
      playAll(source, positions.fromFile() ? ChunkSize.sizeFor(start) : 1, priors, out, console);
      ReportOutput.warn(report, console);
      if (out.isTable()) {
        double total = (double) rollouts * source.count();
        out.text("%n%s%n".formatted(ReportOutput.table(report, "rollouts")));
        out.text(
            String.format(
                Locale.ROOT,
                "%,.0f rollouts in %s, %s; seed %d, checksum %s",
                total,
                TextTable.time(report.seconds()),
                TextTable.rate(total / report.seconds()),
                playouts.seed,
                ReportOutput.checksum(checksum)));
      }
      NamedValues summary =
          new NamedValues()
              .put("rolloutsEach", rollouts)
              .put("seed", playouts.seed)
              .put("checksum", ReportOutput.checksum(checksum));
      out.finish(ReportOutput.addTo(summary, report, "rollouts"));
    }
    return DONE;
  }

  private void printKernel(Game start, Console console) throws IOException {
    String source = Engine.kernelSource(start);
    if (game.name.endsWith(".java")) {
      source = KernelListing.withJava(source, Path.of(game.name));
    }
    try (RowWriter out = output.open(console, "positions")) {
      out.text(source.stripTrailing());
      if (!out.isTable() && !out.isJson()) {
        throw new IllegalArgumentException("a kernel cannot be written as CSV");
      }
      out.finish(new NamedValues().put("kernel", source));
    }
  }

  /** Reads each chunk while the devices play the one before it. */
  private void playAll(
      PositionReader source, int chunkSize, PriorsReader priors, RowWriter out, Console console)
      throws IOException {
    List<Position> chunk = source.next(chunkSize);
    Batch batch = batchOf(chunk, source, priors);
    try (Engine engine = devices.open(console)) {
      while (!chunk.isEmpty()) {
        long first = source.count() - chunk.size();
        Task<Results> task = engine.submit(batch);
        List<Position> following = source.next(chunkSize);
        batch = batchOf(following, source, priors);
        if (following.isEmpty()) {
          priors.checkUsedUp();
        }
        boolean whole = first == 0 && following.isEmpty();
        String label = whole ? "rollouts" : "from position " + first;
        Results results = Progress.await(console, label, rollouts * chunk.size(), task);
        report = ReportOutput.sum(report, results.report());
        checksum += results.checksum();
        write(chunk, first, results, out);
        chunk = following;
      }
    }
  }

  private Batch batchOf(List<Position> chunk, PositionReader source, PriorsReader priors)
      throws IOException {
    return playouts
        .batch(chunk, source.count() - chunk.size(), priors)
        .rolloutsEach(rollouts)
        .firstRollout(firstRollout);
  }

  private void write(List<Position> chunk, long first, Results results, RowWriter out)
      throws IOException {
    if (out.isTable() && !positions.fromFile()) {
      writeAlone(chunk.get(0).game(), results, out);
      return;
    }
    for (int i = 0; i < chunk.size(); i++) {
      NamedValues row =
          new NamedValues().put("index", first + i).put("moves", chunk.get(i).moves());
      out.row(out.isTable() ? addRates(row, results, i) : addTotals(row, results, i));
    }
  }

  private static NamedValues addTotals(NamedValues row, Results results, int position) {
    int players = results.players();
    return row.put(
            "wins", IntStream.range(0, players).mapToLong(p -> results.wins(position, p)).toArray())
        .put("draws", results.draws(position))
        .put("unfinished", results.unfinished(position))
        .put("plies", results.plies(position))
        .put(
            "meanScore",
            IntStream.range(0, players).mapToDouble(p -> results.meanScore(position, p)).toArray());
  }

  private NamedValues addRates(NamedValues row, Results results, int position) {
    for (int player = 0; player < results.players(); player++) {
      row.put("wins " + player, share(results.wins(position, player)));
    }
    row.put("draws", share(results.draws(position)))
        .put("unfinished", share(results.unfinished(position)));
    for (int player = 0; player < results.players(); player++) {
      row.put("score " + player, results.meanScore(position, player));
    }
    return row;
  }

  private void writeAlone(Game position, Results results, RowWriter out) throws IOException {
    out.text("%s%n".formatted(PositionText.describe(position)));
    for (int player = 0; player < position.players(); player++) {
      out.row(
          outcome("player " + player + " wins", results.wins(0, player))
              .put("mean score", results.meanScore(0, player)));
    }
    out.row(outcome("draws", results.draws(0)));
    if (results.unfinished(0) > 0) {
      out.row(outcome("unfinished", results.unfinished(0)));
    }
    out.text(
        String.format(
            Locale.ROOT,
            "A playout has %.2f moves on average.",
            (double) results.plies(0) / rollouts));
  }

  private NamedValues outcome(String name, long count) {
    return new NamedValues().put("outcome", name).put("games", count).put("rate", share(count));
  }

  private String share(long count) {
    return TextTable.percent((double) count / rollouts);
  }
}
