package dev.manyplay.internal.network;

import dev.manyplay.Game;
import dev.manyplay.internal.network.GameSignature.Probe;
import dev.manyplay.internal.network.SteppedGame.Turn;
import dev.manyplay.internal.state.StateLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded playouts of a game, and what was seen in them. In every other one the players move
 * uniformly at random, since a game's own policy may never make some moves.
 */
final class SurveyedLines {
  /** Bounds the survey, in words of state and moves handled. */
  private static final long WORK = 8_000_000;

  private static final int PLY_WORK = 40;
  private static final int LEAST_LINES = 4;
  private static final int MOST_LINES = 2_000;
  private static final int LONGEST_UNBOUNDED = 2_000;
  private static final int MOST_COUNTED_MOVES = 100_000;
  private static final int PROBES = 6;

  final SteppedGame game;
  final int[] start;

  /** The moves of each playout, chance's included. */
  final List<int[]> lines = new ArrayList<>();

  /** How often a player had each move. */
  final Map<Integer, Integer> moveCounts = new HashMap<>();

  final List<Probe> probes = new ArrayList<>();
  FeatureCalls calls = FeatureCalls.NONE;

  /** Null where the game has features of its own. */
  @Nullable DerivedFeatures derived;

  long turns;
  int mostTurns;
  int mostMoves;

  /** The most moves of chance in a row, after that of a player. */
  int longestChance;

  private long work;

  SurveyedLines(Game position, long seed) {
    game = new SteppedGame(position, seed);
    start = game.packed();
    Observer.requireFeatures(game.traits, game.kernel.usesSnapshots());
    while (lines.size() < LEAST_LINES || (lines.size() < MOST_LINES && work < WORK)) {
      lines.add(playLine(lines.size()));
    }
    if (turns == 0) {
      throw new NothingToLearnException(
          lines.get(0).length == 0
              ? "the game is over at the start"
              : "only chance moved in " + lines.size() + " playouts");
    }
    // Each probe comes from a later stage of the game than the one before.
    // The name of a snapshot cannot be stored.
    int probed = game.kernel.usesSnapshots() ? 0 : lines.size();
    for (int line = 0; line < probed && probes.size() < PROBES; line++) {
      addProbe(line, lines.get(line).length * probes.size() / PROBES);
    }
  }

  private int[] playLine(int line) {
    game.begin(start, line);
    int limit =
        game.traits.unbounded()
            ? Math.min(game.traits.maxPlies(), LONGEST_UNBOUNDED)
            : Integer.MAX_VALUE;
    long workLimit = work + WORK / 2;
    boolean byPolicy = line % 2 == 0;
    IntStream.Builder moves = IntStream.builder();
    int played = 0;
    int chance = 0;
    for (int ply = 0; ply < limit && work < workLimit; ply++) {
      Turn turn = game.turn(true);
      work += PLY_WORK + start.length + 2L * turn.numbers().length;
      if (turn.isOver()) {
        break;
      }
      int move = byPolicy || !turn.isPlayers() ? game.picked() : game.anyMove(turn);
      if (!turn.allows(move)) {
        throw new IllegalArgumentException(
            "pickMove() returns " + move + ", which is not legal, " + game.place());
      }
      if (turn.isPlayers()) {
        record(turn, played++ > 0);
        chance = 0;
      } else if (played > 0) {
        longestChance = Math.max(longestChance, ++chance);
      }
      game.play(move);
      moves.add(move);
    }
    mostTurns = Math.max(mostTurns, played);
    return moves.build().toArray();
  }

  private void record(Turn turn, boolean follows) {
    boolean own = game.traits.ownFeatures();
    if (turns++ == 0 && own) {
      calls = game.calls(turn.player());
      // Too many inputs are refused before any more are written.
      calls.inputs();
    }
    mostMoves = Math.max(mostMoves, turn.numbers().length);
    for (int move : turn.numbers()) {
      if (moveCounts.size() < MOST_COUNTED_MOVES || moveCounts.containsKey(move)) {
        moveCounts.merge(move, 1, Integer::sum);
      }
    }
    // A network sees a hidden game only after a redraw, which may hold values that play does not.
    int[] observation = game.observe(turn.player(), calls, game.traits.hidden());
    work += calls.words();
    if (!own) {
      if (derived == null) {
        derived = new DerivedFeatures((StateLayout) game.kernel.layout(), observation);
      }
      derived.add(observation, follows);
    }
  }

  /** Remembers the first position of a line, from a ply on, in which a player moves. */
  private void addProbe(int line, int from) {
    game.begin(start, line);
    int[] moves = lines.get(line);
    for (int ply = 0; ply < moves.length; ply++) {
      Turn turn = ply < from ? null : game.turn(false);
      if (turn != null && turn.isPlayers()) {
        probes.add(Probe.of(game, turn, calls));
        return;
      }
      game.play(moves[ply]);
    }
  }
}
