package dev.manyplay.network;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;
import dev.manyplay.States;
import dev.manyplay.Symmetries;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.network.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Games for the tests of features, each surveyed once. */
final class SurveyedGames {
  static final Game FOUR = new ConnectFour();
  static final Game OTHELLO = new Othello();
  static final Game HEX = new Hex(9);
  static final Game YINSH = new Yinsh();
  static final Game PIG = new Pig();
  static final Game HEARTS = new Hearts();

  private static final Map<Game, GameSurvey> SURVEYS = new ConcurrentHashMap<>();

  private SurveyedGames() {}

  /** Two players fill five cells in a row, and the middle one wins. */
  @Rules(players = 2, maxMoves = 5, maxPlies = 5)
  static class Row implements Game {
    final byte[] cells = new byte[5];
    int ply;

    @Override
    public int player() {
      return ply % 2;
    }

    @Override
    public void moves(Moves out) {
      for (int cell = 0; cell < 5; cell++) {
        if (cells[cell] == 0) {
          out.add(cell);
        }
      }
    }

    @Override
    public void play(int move) {
      cells[move] = (byte) (1 + ply++ % 2);
    }

    @Override
    public boolean isOver() {
      return ply == 5;
    }

    @Override
    public float score(int player) {
      return cells[2] == player + 1 ? 1 : 0;
    }
  }

  static class SeenRow extends Row {
    @Override
    public void features(int player, Features out) {
      for (byte cell : cells) {
        out.oneOf(cell - 1, 2);
      }
      out.number(ply / 2f);
    }

    @Override
    public void symmetries(Symmetries out) {
      out.add(cell -> 4 - cell);
    }
  }

  static GameSurvey survey(Game start) {
    return SURVEYS.computeIfAbsent(start, game -> GameSurvey.of(game, 1));
  }

  /** Returns the positions of random games in which a player moves. */
  static List<Game> positions(Game start, int games) {
    Random random = new Random(7);
    List<Game> positions = new ArrayList<>();
    for (int i = 0; i < games; i++) {
      Simulator simulator = new Simulator(States.copy(start));
      simulator.random.start(i);
      for (Game game = simulator.game; !game.isOver(); ) {
        if (game.player() != Game.CHANCE) {
          positions.add(States.copy(game));
        }
        int[] legal = States.legalMoves(game);
        simulator.play(legal[random.nextInt(legal.length)]);
      }
    }
    return positions;
  }

  /** Observes in plain Java. */
  static int[] observation(Encoding encoding, Game position) {
    int[] words = new int[encoding.observationWords()];
    new Observer(new Simulator(position), encoding).observe(position.player(), words, 0);
    return words;
  }

  static byte[] inputs(Encoding encoding, Game position) {
    byte[] inputs = new byte[NetworkShape.padded(encoding.inputs())];
    FeatureTable.encode(encoding, observation(encoding, position), 0, inputs, 0);
    return inputs;
  }
}
