package dev.manyplay.internal.gtp;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A game as GTP sees it. Seat 0 is black.
 *
 * @param start the position after {@code clear_board}, which nobody may change
 */
public record GtpBoard(Game start, int columns, int rows) {
  static final String PASS = "pass";
  static final List<String> COLORS = List.of("black", "white");

  private static final Pattern VERTEX = Pattern.compile("[a-z][1-9][0-9]?");
  private static final Pattern WORD = Pattern.compile("pass|swap\\S*");
  private static final int SAMPLE_GAMES = 8;
  private static final int SAMPLE_PLIES = 500;

  /**
   * Measures the board by the moves that random games offer.
   *
   * @throws IllegalArgumentException if the protocol cannot carry the game
   */
  public static GtpBoard of(Game start) {
    GameTraits traits = GameTraits.of(start);
    if (start.players() != 2) {
      throw refusal(start, "is for " + start.players());
    }
    if (traits.hidden() || traits.randomMoves()) {
      throw refusal(start, traits.hidden() ? "has hidden information" : "has chance");
    }
    Set<String> names = new HashSet<>();
    for (int sample = 0; sample < SAMPLE_GAMES; sample++) {
      addMovesOfGame(start, sample, names);
    }
    List<String> vertices = names.stream().filter(VERTEX.asMatchPredicate()).toList();
    return new GtpBoard(
        States.copy(start),
        (int) vertices.stream().map(vertex -> vertex.charAt(0)).distinct().count(),
        vertices.stream()
            .mapToInt(vertex -> Integer.parseInt(vertex.substring(1)))
            .max()
            .orElse(0));
  }

  private static void addMovesOfGame(Game start, int sample, Set<String> names) {
    Simulator simulator = Simulator.onHost(States.copy(start));
    Game game = simulator.game;
    simulator.random.start(sample);
    for (int ply = 0; ply < Math.min(SAMPLE_PLIES, simulator.maxPlies) && !game.isOver(); ply++) {
      if (simulator.player() == Game.CHANCE) {
        throw refusal(start, "has chance");
      }
      simulator.listSomeMoves();
      for (int i = 0; i < simulator.list.size(); i++) {
        String name = game.moveName(simulator.list.move(i)).toLowerCase(Locale.ROOT);
        if (names.add(name) && !VERTEX.matcher(name).matches() && !WORD.matcher(name).matches()) {
          throw refusal(start, "has a move named \"" + name + "\"");
        }
      }
      simulator.play(simulator.list.move(simulator.random.nextInt(simulator.list.size())));
    }
  }

  private static IllegalArgumentException refusal(Game start, String reason) {
    return new IllegalArgumentException(
        "GTP needs a game for two, with no chance and nothing hidden, whose moves have names such"
            + " as c4 and pass; "
            + start.getClass().getSimpleName()
            + " "
            + reason);
  }

  /** Returns the arguments of {@code boardsize}. */
  String size() {
    return columns == rows ? Integer.toString(rows) : columns + " " + rows;
  }

  static boolean mustPass(Game position) {
    List<String> legal = Notation.legalMoves(position);
    return legal.size() == 1 && legal.get(0).equalsIgnoreCase(PASS);
  }
}
