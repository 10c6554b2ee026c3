package dev.manyplay.internal.network;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.SteppedGame.Turn;
import dev.manyplay.internal.playout.RandomStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Plays surveyed lines beside their images. That tests the symmetries, and shows how they move the
 * inputs: two inputs are <em>twins</em> if one has in every image the value that the other has in
 * the original.
 */
final class MirroredLines {
  /** All the images together are at most so many times as long as the survey. */
  private static final int MOST_REPLAYS = 3;

  /** Scores may differ by this much, as sums of floats in another order do. */
  private static final int SCORE_TOLERANCE = Simulator.SCORE_ONE >> 14;

  private static final int NO_TWIN = -1;

  private final SurveyedLines survey;
  private final SteppedGame game;
  private final List<Symmetry> symmetries;

  /** The inputs that are kept, and for the identity and each symmetry, the twin of each. */
  record Twins(List<Input> inputs, List<int[]> maps) {}

  private interface Visitor {
    /** Takes an observation in an original line, as symmetry 0, or in an image of it. */
    void visit(int symmetry, long position, int[] observation);
  }

  MirroredLines(SurveyedLines survey, List<Symmetry> symmetries) {
    this.survey = survey;
    this.game = survey.game;
    this.symmetries = symmetries;
  }

  /** Shows the images to the derived features, so that what varies in them has an input too. */
  void widen(DerivedFeatures derived) {
    replay((symmetry, position, observation) -> derived.add(observation, false));
  }

  /** Matches the inputs by hashes of their values. A derived one with no twin is dropped. */
  Twins match(List<Input> inputs) {
    int[] table = Input.table(inputs);
    long[][] hashes = new long[1 + symmetries.size()][inputs.size()];
    replay(
        (symmetry, position, observation) -> {
          long weight = RandomStream.mix(position + 1);
          long[] sums = hashes[symmetry];
          for (int i = 0; i < sums.length; i++) {
            sums[i] += weight * FeatureTable.value(table, i, observation, 0);
          }
        });
    int[] kept = IntStream.range(0, inputs.size()).toArray();
    while (true) {
      List<int[]> maps = new ArrayList<>();
      for (long[] image : hashes) {
        maps.add(twins(kept, hashes[0], image));
      }
      if (game.traits.ownFeatures()) {
        requireTwins(inputs, maps);
      }
      int[] before = kept;
      // Dropping an input can leave another without a twin.
      kept =
          IntStream.range(0, before.length)
              .filter(i -> maps.stream().allMatch(map -> map[i] != NO_TWIN))
              .map(i -> before[i])
              .toArray();
      if (kept.length == before.length) {
        return new Twins(IntStream.of(kept).mapToObj(inputs::get).toList(), maps);
      }
    }
  }

  /** Returns places in {@code kept}, with the padding mapped to itself. */
  private static int[] twins(int[] kept, long[] original, long[] image) {
    Map<Long, Integer> byHash = new HashMap<>();
    for (int i = 0; i < kept.length; i++) {
      byHash.putIfAbsent(original[kept[i]], i);
    }
    int[] map = IntStream.range(0, NetworkShape.padded(kept.length)).toArray();
    for (int i = 0; i < kept.length; i++) {
      if (image[kept[i]] != original[kept[i]]) {
        map[i] = byHash.getOrDefault(image[kept[i]], NO_TWIN);
      }
    }
    return map;
  }

  private void requireTwins(List<Input> inputs, List<int[]> maps) {
    for (Symmetry symmetry : symmetries) {
      for (int i = 0; i < inputs.size(); i++) {
        if (maps.get(symmetry.number())[i] == NO_TWIN) {
          throw new SymmetryException(
              ("under %s, input %d of features(), from %s, equals no input of the original position;"
                      + " a symmetry must only exchange inputs, and leave the start as it is")
                  .formatted(symmetry, i, survey.calls.nameOf(inputs.get(i).word())));
        }
      }
    }
  }

  private void replay(Visitor visitor) {
    if (symmetries.isEmpty()) {
      return;
    }
    int all = survey.lines.size();
    int lines = Math.min(all, Math.max(2, all * MOST_REPLAYS / symmetries.size()));
    for (int line = 0; line < lines; line++) {
      int[] moves = survey.lines.get(line);
      List<Turn> turns = new ArrayList<>();
      game.begin(survey.start, line);
      for (int ply = 0; ply <= moves.length; ply++) {
        turns.add(game.turn(false));
        visit(visitor, 0, line, ply, turns.get(ply));
        if (ply < moves.length) {
          game.play(moves[ply]);
        }
      }
      for (Symmetry symmetry : symmetries) {
        replayImage(visitor, symmetry, line, turns);
      }
    }
  }

  private void replayImage(Visitor visitor, Symmetry symmetry, int line, List<Turn> turns) {
    int[] moves = survey.lines.get(line);
    game.begin(survey.start, line);
    for (int ply = 0; ply <= moves.length; ply++) {
      Turn original = turns.get(ply);
      Turn image = game.turn(false);
      String after = ply == 0 ? "" : "after move " + moves[ply - 1] + ", ";
      if (image.player() != original.player()) {
        throw broken(
            symmetry, after + "%s, but in the image %s".formatted(who(original), who(image)));
      }
      if (image.isOver() && !scoresAgree(original, image)) {
        throw broken(
            symmetry,
            after
                + "the scores are %s, but in the image %s"
                    .formatted(scores(original), scores(image)));
      }
      if (!image.isOver() && image.numbers().length != original.numbers().length) {
        throw broken(
            symmetry,
            after
                + "there are %d legal moves, but in the image %d"
                    .formatted(original.numbers().length, image.numbers().length));
      }
      visit(visitor, symmetry.number(), line, ply, image);
      if (ply < moves.length) {
        int move = symmetry.image(moves[ply]);
        if (!image.allows(move)) {
          String whose = image.isPlayers() ? "" : "chance's ";
          throw broken(
              symmetry,
              "%smove %d maps to %d, which is not legal in the image"
                  .formatted(whose, moves[ply], move));
        }
        game.play(move);
      }
    }
  }

  private void visit(Visitor visitor, int symmetry, int line, int ply, Turn turn) {
    if (turn.isPlayers()) {
      int[] observation = game.observe(turn.player(), survey.calls, false);
      visitor.visit(symmetry, (long) line << 32 | ply, observation);
    }
  }

  private static boolean scoresAgree(Turn one, Turn other) {
    int[] scores = one.numbers();
    return scores.length == other.numbers().length
        && IntStream.range(0, scores.length)
            .allMatch(seat -> Math.abs(scores[seat] - other.numbers()[seat]) <= SCORE_TOLERANCE);
  }

  private static String scores(Turn end) {
    return Arrays.toString(
        IntStream.of(end.numbers()).mapToObj(s -> (float) s / Simulator.SCORE_ONE).toArray());
  }

  private static String who(Turn turn) {
    return turn.isOver()
        ? "the game is over"
        : turn.player() == Game.CHANCE ? "chance moves" : "player " + turn.player() + " moves";
  }

  private SymmetryException broken(Symmetry symmetry, String detail) {
    return new SymmetryException(
        "%s does not hold %s: %s; a symmetry must keep the rules, and leave the start as it is"
            .formatted(symmetry, game.place(), detail));
  }
}
