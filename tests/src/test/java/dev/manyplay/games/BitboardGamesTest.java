package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.Results;
import dev.manyplay.States;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.ArrayConnectFour;
import dev.manyplay.testing.Reference;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds Connect Four and Othello against published counts, recorded games and pinned rollouts. */
class BitboardGamesTest {
  private static Game start(String name) {
    return name.equals("othello") ? new Othello() : new ConnectFour();
  }

  private static long perft(Game position, int depth) {
    int[] legal = States.legalMoves(position);
    if (depth == 1) {
      return legal.length;
    }
    long nodes = 0;
    Game next = States.copy(position);
    for (int move : legal) {
      States.copyInto(position, next);
      next.play(move);
      nodes += perft(next, depth - 1);
    }
    return nodes;
  }

  @ParameterizedTest
  @CsvSource({"connect4, 7, 823536", "connect4, 8, 5673234", "othello, 10, 24571056"})
  void perftMatchesPublishedCounts(String name, int depth, long nodes) {
    assertThat(perft(start(name), depth)).isEqualTo(nodes);
  }

  @ParameterizedTest
  @CsvSource({"connect4", "othello"})
  void followsOpenSpiel(String name) throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<String> lines = Files.readAllLines(Reference.file(name + "/openspiel.jsonl"));
    assertThat(lines).isNotEmpty();
    for (String line : lines) {
      JsonNode record = json.readTree(line);
      Game game = start(name);
      for (int ply = 0; ply < record.get("moves").size(); ply++) {
        JsonNode legal = record.get("legal").get(ply);
        if (!legal.isNull()) {
          assertThat(States.legalMoves(game)).isEqualTo(json.treeToValue(legal, int[].class));
        }
        game.play(record.get("moves").get(ply).asInt());
      }
      assertThat(game.isOver()).isTrue();
      assertThat(2 * game.score(0) - 1).isEqualTo(record.get("returns").get(0).floatValue());
      assertThat(2 * game.score(1) - 1).isEqualTo(record.get("returns").get(1).floatValue());
    }
  }

  @Test
  void othelloFollowsTheWorldChampionship() throws IOException {
    List<String> rows = Files.readAllLines(Reference.file("othello/wthor_2024_worlds.csv"));
    assertThat(rows).hasSize(220);
    for (String row : rows.subList(1, rows.size())) {
      String[] cells = row.split(",", -1);
      Othello game = Notation.play(new Othello(), cells[1]);
      int black = Integer.parseInt(cells[4]);
      int white = Integer.parseInt(cells[5]);
      assertThat(game.isOver()).as(row).isTrue();
      assertThat(game.toString().chars().filter(c -> c == 'X')).as(row).hasSize(black);
      assertThat(game.toString().chars().filter(c -> c == 'O')).as(row).hasSize(white);
      assertThat(game.score(0)).as(row).isEqualTo((1 + Integer.signum(black - white)) / 2f);
    }
  }

  /** The margins are four standard errors of the two samples together. */
  @ParameterizedTest
  @CsvSource({"connect4, 0.5558, 0.0025, 0.0003, 21.31", "othello, 0.4545, 0.0416, 0.0013, 60.41"})
  void randomPlayHasTheKnownRates(
      String name, double wins, double draws, double drawMargin, double plies) {
    double games = 600_000;
    try (Engine engine = TestEngines.on(TestDevices.jvm())) {
      Results results = engine.rollouts(Batch.of(start(name)).rolloutsEach((long) games).seed(1));
      assertThat(results.wins(0, 0) / games).isCloseTo(wins, within(0.0033));
      assertThat(results.draws(0) / games).isCloseTo(draws, within(drawMargin));
      assertThat(results.plies(0) / games).isCloseTo(plies, within(0.045));
    }
  }

  /** The totals come from a separate implementation of the rules and of docs/determinism.md. */
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void goldenRollouts(Adapter device) {
    try (Engine engine = TestEngines.on(device)) {
      assertThat(totals(engine, new ConnectFour(), 10_000))
          .containsExactly(5606, 4364, 30, 213_354);
      assertThat(totals(engine, new ArrayConnectFour(), 10_000))
          .containsExactly(5606, 4364, 30, 213_354);
      assertThat(totals(engine, new Othello(), 300)).containsExactly(146, 142, 12, 18_128);
    }
  }

  private static long[] totals(Engine engine, Game game, int rollouts) {
    Results results = engine.rollouts(Batch.of(game).rolloutsEach(rollouts).seed(42));
    assertThat(results.report().failures()).isEmpty();
    return new long[] {results.wins(0, 0), results.wins(0, 1), results.draws(0), results.plies(0)};
  }
}
