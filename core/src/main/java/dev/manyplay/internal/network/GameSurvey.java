package dev.manyplay.internal.network;

import dev.manyplay.Game;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.layers.NetworkShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What seeded playouts show of a game: its encoding, its length, and what its symmetries do to
 * inputs and outputs. It depends on the start and the seed alone. Nobody changes its arrays.
 */
public final class GameSurvey {
  public static final int MOST_PLAYERS = 8;

  private static final int MOST_CHANCE_NODES = 64;

  private final Encoding encoding;
  private final double meanTurns;
  private final int mostTurns;
  private final int[][] inputMaps;
  private final int[][] outputMaps;

  private GameSurvey(Game start, long seed, boolean symmetric) {
    GameTraits traits = GameTraits.of(start);
    if (traits.players() > MOST_PLAYERS) {
      throw new IllegalArgumentException(
          "a network plays games of 1 to %d players, and @Rules of %s has players = %d"
              .formatted(MOST_PLAYERS, start.getClass().getSimpleName(), traits.players()));
    }
    SurveyedLines lines = new SurveyedLines(start, seed);
    lines.game.begin(lines.start, 0);
    List<Symmetry> symmetries = symmetric ? Symmetry.allOf(lines.game.position()) : List.of();
    MirroredLines mirrored = new MirroredLines(lines, symmetries);
    DerivedFeatures derived = lines.derived;
    if (derived != null) {
      mirrored.widen(derived);
    }
    MirroredLines.Twins twins =
        mirrored.match(
            derived == null
                ? lines.calls.inputs()
                : derived.inputs(traits.players(), lines.lines.size()));
    List<String> fields = GameSignature.fieldsOf(lines.game.kernel.layout());
    int[] moves = KnownMoves.choose(lines.moveCounts, symmetries, traits.players());
    int possible = Math.min(traits.maxMoves(), Math.max(lines.mostMoves, moves.length));
    int mostMoves = Math.min(possible, withSlack(lines.mostMoves));
    encoding =
        new Encoding(
            start.getClass().getName(),
            traits.players(),
            traits.ownFeatures(),
            1 + (traits.ownFeatures() ? lines.calls.words() : lines.start.length),
            Input.table(twins.inputs()),
            moves,
            mostMoves + Math.min(MOST_CHANCE_NODES, withSlack(lines.longestChance)) + 1,
            mostMoves,
            new GameSignature(fields, lines.calls, lines.probes).text());
    meanTurns = (double) lines.turns / lines.lines.size();
    mostTurns = lines.mostTurns;
    inputMaps = twins.maps().toArray(int[][]::new);
    List<int[]> maps = new ArrayList<>();
    maps.add(IntStream.range(0, NetworkShape.padded(encoding.outputs())).toArray());
    symmetries.forEach(symmetry -> maps.add(KnownMoves.outputMap(encoding, symmetry)));
    outputMaps = maps.toArray(int[][]::new);
  }

  /**
   * Surveys the game that begins at a position, which stays as it is. What the rules throw passes.
   *
   * @throws IllegalArgumentException if no network can play it, or its features or symmetries break
   *     their contract
   */
  public static GameSurvey of(Game start, long seed) {
    return new GameSurvey(start, seed, true);
  }

  public static GameSurvey withoutSymmetries(Game start, long seed) {
    return new GameSurvey(start, seed, false);
  }

  /** Good play reaches positions that random play does not. */
  private static int withSlack(int seen) {
    return seen + (seen + 3) / 4;
  }

  public Encoding encoding() {
    return encoding;
  }

  /** Returns the mean number of players' moves in a playout. Very long playouts are cut short. */
  public double meanTurns() {
    return meanTurns;
  }

  public int mostTurns() {
    return mostTurns;
  }

  /**
   * Returns a map of the padded inputs for each symmetry, the identity first. Input {@code i} of a
   * position's image equals input {@code map[i]} of the position.
   */
  public int[][] inputMaps() {
    return inputMaps;
  }

  /**
   * Returns a map of the padded outputs for each symmetry, the identity first. The image of the
   * move with output {@code o} has output {@code map[o]}; other outputs map to themselves.
   */
  public int[][] outputMaps() {
    return outputMaps;
  }
}
