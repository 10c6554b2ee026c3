package dev.manyplay.cli.commands;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameInfo;
import dev.manyplay.Report;
import dev.manyplay.States;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.OutputOptions;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.options.StrategyOptions;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PositionReader;
import dev.manyplay.cli.positions.PriorsReader;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Finds the best move in each position by tree search.",
    footer = "%nExample: manyplay search connect4 --moves 4453 --time 50ms")
final class SearchCommand extends Subcommand {
  @Mixin GameOptions game;
  @Mixin StrategyOptions search;
  @Mixin PositionOptions positions;
  @Mixin EngineOptions devices;
  @Mixin OutputOptions output;

  private final AtomicLong searched = new AtomicLong();
  private Report report = ReportOutput.NONE;
  private int version;

  @Override
  int run(Console console) throws IOException {
    Game start = game.start();
    Strategy strategy = search.strategy();
    try (PositionReader source = positions.open(start, console);
        PriorsReader priors = new PriorsReader(search.priors, start, console);
        RowWriter out = output.open(console, "positions")) {
      searchAll(source, priors, strategy, out, console);
      priors.checkUsedUp();
      ReportOutput.warn(report, console);
      out.text("%n%s".formatted(ReportOutput.table(report, "rollouts")));
      NamedValues summary =
          new NamedValues()
              .put("strategy", strategy.toString())
              .put("seed", search.seed)
              .put("version", version);
      out.finish(ReportOutput.addTo(summary, report, "rollouts"));
    }
    return DONE;
  }

  private void searchAll(
      PositionReader source, PriorsReader priors, Strategy strategy, RowWriter out, Console console)
      throws IOException {
    Position first = source.next(1).get(0);
    check(first, 0);
    try (Engine engine = devices.open(console);
        Progress progress = new Progress(console, "positions", Progress.UNKNOWN, searched::get)) {
      for (Position position = first; position != null; position = source.next()) {
        check(position, searched.get());
        float[][] rows = priors.next();
        Strategy own = rows == null ? strategy : strategy.priors(rows);
        if (searched.get() == 0) {
          search.warmUp(engine, own, position.game());
        }
        Searcher searcher = engine.searcher(own);
        SearchResult result = searcher.search(position.game());
        report = ReportOutput.sum(report, result.report());
        version = result.version();
        progress.clear();
        write(position, result, searcher.lines(), out);
        searched.incrementAndGet();
      }
    }
  }

  private void check(Position position, long index) {
    Game state = position.game();
    if (state.isOver() || state.player() == Game.CHANCE) {
      String place =
          positions.fromFile() ? "position %d (%s): ".formatted(index, position.moves()) : "";
      throw new IllegalArgumentException(
          place
              + (state.isOver()
                  ? "the game is over, so there is no move to search for"
                  : "chance is to move; add its move, as 'manyplay show' lists them"));
    }
  }

  private void write(
      Position position, SearchResult result, List<List<Integer>> lines, RowWriter out)
      throws IOException {
    Game state = position.game();
    if (out.isTable() && !positions.fromFile()) {
      out.text("%s%n".formatted(PositionText.describe(state)));
      for (SearchResult.Move move : result.moves()) {
        out.row(fields(state, move));
      }
      out.text("%nBest move: %s".formatted(summary(state, result)));
      out.text("Line: " + String.join(" ", line(state, result.line())));
      return;
    }
    NamedValues row =
        new NamedValues()
            .put("index", searched.get())
            .put("moves", position.moves())
            .put("move", state.moveName(result.move()))
            .put("value", result.value())
            .put("proven", result.proven())
            .put("rollouts", result.rollouts())
            .put("line", line(state, result.line()));
    if (out.isJson()) {
      List<NamedValues> candidates = new ArrayList<>();
      for (int i = 0; i < lines.size(); i++) {
        candidates.add(fields(state, result.moves().get(i)).put("line", line(state, lines.get(i))));
      }
      row.put("candidates", candidates);
    }
    out.row(row);
  }

  static String summary(Game position, SearchResult result) {
    return String.format(
        Locale.ROOT,
        "%s (%s %.3f; %,d rollouts in %s)",
        position.moveName(result.move()),
        result.proven() ? "proven score" : "expected score",
        result.value(),
        result.rollouts(),
        TextTable.time(result.report().seconds()));
  }

  private static NamedValues fields(Game position, SearchResult.Move move) {
    return new NamedValues()
        .put("move", position.moveName(move.move()))
        .put("visits", move.visits())
        .put("value", move.value())
        .put("proven", move.proven());
  }

  /**
   * Names the line for as long as it can be followed without a guess at what is hidden or rolled.
   */
  private static List<String> line(Game start, List<Integer> line) {
    List<String> names = new ArrayList<>();
    GameInfo info = GameInfo.of(start);
    Game position = States.copy(start);
    for (int move : line) {
      if (Arrays.stream(States.legalMoves(position)).noneMatch(legal -> legal == move)) {
        break;
      }
      names.add(position.moveName(move));
      if (info.hasHiddenInformation() || info.hasImplicitChance()) {
        break;
      }
      position.play(move);
    }
    return names;
  }
}
