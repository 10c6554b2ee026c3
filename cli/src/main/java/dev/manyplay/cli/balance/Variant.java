package dev.manyplay.cli.balance;

import dev.manyplay.arena.BalanceResult;
import dev.manyplay.arena.BalanceResult.MoveUse;
import dev.manyplay.arena.BalanceResult.Score;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.TextTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A study's result, as rows and text.
 *
 * @param label the swept parameter, as {@code komi=7}; empty without a sweep
 */
public record Variant(String label, BalanceResult result) {
  public NamedValues fields() {
    return new NamedValues()
        .put("games", result.games())
        .put("distinctGames", result.distinctGames())
        .put("unfinishedGames", result.unfinishedGames())
        .put("randomMoves", result.randomMoves())
        .put("seats", seatRows())
        .put("meanLength", meanLength())
        .put(
            "lengths",
            result.lengths().entrySet().stream()
                .map(
                    one ->
                        new NamedValues().put("moves", one.getKey()).put("games", one.getValue()))
                .toList())
        .put("moves", result.moves().stream().map(Variant::row).toList())
        .put("counters", counterRows());
  }

  private static NamedValues with(NamedValues row, Score score) {
    return row.put("score", score.games() == 0 ? null : score.mean())
        .put("low", score.low())
        .put("high", score.high());
  }

  private List<NamedValues> seatRows() {
    List<NamedValues> rows = new ArrayList<>();
    for (Score seat : result.seats()) {
      rows.add(with(new NamedValues().put("seat", rows.size()), seat));
    }
    return rows;
  }

  private static NamedValues row(MoveUse move) {
    return with(
        new NamedValues()
            .put("move", move.name())
            .put("offered", move.offered())
            .put("chosen", move.chosen())
            .put("rate", (double) move.chosen() / (double) move.offered())
            .put("games", move.score().games()),
        move.score());
  }

  private List<NamedValues> counterRows() {
    return result.counters().entrySet().stream()
        .map(
            one ->
                new NamedValues()
                    .put("counter", one.getKey())
                    .put("games", one.getValue().getCount())
                    .put("mean", one.getValue().getAverage())
                    .put("min", one.getValue().getMin())
                    .put("max", one.getValue().getMax()))
        .toList();
  }

  private double meanLength() {
    return result.lengths().entrySet().stream()
            .mapToDouble(one -> (double) one.getKey() * one.getValue())
            .sum()
        / (double) result.games();
  }

  private int lengthAt(double share) {
    long games = 0;
    for (Map.Entry<Integer, Long> one : result.lengths().entrySet()) {
      games += one.getValue();
      if ((double) games >= share * (double) result.games()) {
        return one.getKey();
      }
    }
    return result.lengths().lastKey();
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "%,d games after %d random moves: %,d distinct, %,d unfinished.",
        result.games(),
        result.randomMoves(),
        result.distinctGames(),
        result.unfinishedGames());
  }

  String lengths() {
    return String.format(
        Locale.ROOT,
        "Games take %d to %d moves, and nine in ten %d to %d; median %d, mean %.1f.",
        lengthAt(0),
        lengthAt(1),
        lengthAt(0.05),
        lengthAt(0.95),
        lengthAt(0.5),
        meanLength());
  }

  String moveTable(int most) throws IOException {
    List<MoveUse> moves = result.moves();
    String table = TextTable.of(moves.stream().limit(most).map(Variant::row).toList());
    return moves.size() <= most
        ? table
        : "%s%nand %s more; --json lists all".formatted(table, moves.size() - most);
  }

  String counterTable() throws IOException {
    return TextTable.of(counterRows());
  }

  /** Returns the paragraphs for a terminal. */
  public List<String> paragraphs(int mostMoves) throws IOException {
    return List.of(
            summary(), TextTable.of(seatRows()), lengths(), moveTable(mostMoves), counterTable())
        .stream()
        .filter(text -> !text.isEmpty())
        .toList();
  }

  /** Returns a table with a row for each variant of a sweep. */
  public static String comparison(List<Variant> variants) throws IOException {
    int seats = variants.stream().mapToInt(one -> one.result.seats().size()).max().orElse(0);
    List<NamedValues> rows = new ArrayList<>();
    for (Variant variant : variants) {
      NamedValues row = new NamedValues().put("variant", variant.label);
      List<Score> scores = variant.result.seats();
      for (int seat = 0; seat < seats; seat++) {
        row.put("seat " + seat, seat < scores.size() ? interval(scores.get(seat)) : "");
      }
      rows.add(row.put("median length", variant.lengthAt(0.5)));
    }
    return TextTable.of(rows);
  }

  private static String interval(Score score) {
    return String.format(
        Locale.ROOT, "%.3f (%.3f to %.3f)", score.mean(), score.low(), score.high());
  }
}
